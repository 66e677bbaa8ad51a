import { answerAnew, answerView } from "./answer.js";
import { byId } from "./dom.js";
import { showText } from "./editor.js";
import { job, onChange, setJob, step, steps } from "./job.js";
import { openExample } from "./opening.js";
import { jobOf, pins, pinsElement, showPins } from "./pins.js";
import { load, save } from "./storage.js";
import { Study } from "./study.js";
import { addTabs, onViewChange, showView } from "./tabs.js";
import { declared, start } from "./worker.js";

const firstExample = "llama-3-70b";
const studyTitles = {
  plan: "Plan",
  size: "Size",
  design: "Network",
  "export-control": "Export control",
  diagnose: "Diagnose",
  compare: "Compare",
};

const studies = Object.entries(studyTitles).flatMap(([name, title]) =>
  declared.commands
    .filter((command) => command.name === name)
    .map((command) => new Study(command, title, () => (name === "compare" ? pins().map(jobOf) : [job]))),
);
for (const study of studies) {
  if (study.name === "compare") {
    study.panel.prepend(pinsElement);
    study.outdated.textContent = "The pins have changed since this ran.";
    onViewChange(() => {
      study.form.hidden = pins().length < 2;
      study.followJobs();
    });
  } else {
    onChange(() => study.followJobs());
  }
}

function showJob() {
  document.title = `${job.file} – fabricsim`;
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    byId(way).ariaDisabled = String(steps[way].length === 0);
    byId(way).onclick = () => step(way);
  }
}
onChange(showJob);

addTabs([answerView, ...studies]);
if (start.job && load("launch", "") !== start.launch) {
  setJob(start.job);
  showView("simulate");
} else if (job.file === "") {
  await openExample(firstExample);
}
save("launch", start.launch);
showJob();
showText();
showPins();
answerAnew();
for (const study of studies) {
  study.restore();
}
