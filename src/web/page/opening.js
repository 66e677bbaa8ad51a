// Where a job comes from: an example, a scenario's file, or the files that `import` reads.
import { button, byId, closeDialog, inWords, make, notify, showDialog } from "./dom.js";
import { controlFor } from "./field.js";
import { values } from "./form.js";
import { change, setJob } from "./job.js";
import { declaredKey } from "./keys.js";
import { showView } from "./tabs.js";
import { asRefusal, Refusal, run, start } from "./worker.js";

/** @param {string} name */
export async function openExample(name) {
  /** @type {Result<Job>} */
  const { json } = await run(["open", name]);
  setJob(json);
}

async function showExamples() {
  /** @type {Result<{results: {name: string, description: string}[]}>} */
  const { json } = await run(["presets", "jobs"]);
  const choices = json.results.map(({ name, description }) => {
    const choice = button("", () => {
      closeDialog();
      showView("simulate");
      openExample(name).catch(complain);
    });
    choice.name = name;
    choice.append(make("b", {}, name), make("small", {}, description));
    return choice;
  });
  showDialog("Start from an example", make("div", { className: "examples" }, ...choices));
}

/** @param {unknown} error */
function complain(error) {
  showDialog("That could not be opened", make("p", { className: "error" }, asRefusal(error).message));
}

/** Its bytes, so that the program reads it in whatever encoding it was saved. @param {File} file */
async function hexOf(file) {
  if (2 * file.size > start.body_bytes) {
    throw new Refusal({ message: `${file.name} is too large for the workbench; use \`fabricsim import\`.` });
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Null unless the file is a scenario's own YAML. Throws for YAML that is broken.
 * @param {string} path
 * @param {Record<string, string>} hex_files
 */
async function scenarioIn(path, hex_files) {
  if (!/\.(ya?ml|json)$/i.test(path)) {
    return null;
  }
  try {
    /** @type {Result<Job>} */
    const { json } = await run(["open", path], { hex_files });
    return /^(base|cluster) *:|^\s*\{?\s*"(base|cluster)"\s*:/im.test(json.yaml) ? json : null;
  } catch (error) {
    if (asRefusal(error).line > 0 && !/\.json$/i.test(path)) {
      throw error;
    }
    return null;
  }
}

/**
 * Asks for the key that the files leave open, and tries again.
 * @param {Refusal} refusal
 * @param {KeyDeclaration} key
 * @param {(value: string) => void} retry
 */
function askFor(refusal, key, retry) {
  const control = Object.assign(controlFor(key), { name: "missing", required: true });
  control.value = values.effective[key.path] ?? "";
  const label = make("label", {}, inWords(key.path), control);
  const form = make("form", { className: "ask" }, label, make("button", { className: "primary" }, "Import"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    closeDialog();
    retry(control.value);
  });
  showDialog("The files leave something open", make("p", {}, refusal.message.split(/; .*--set/)[0] ?? ""), form);
}

/** @param {Record<string, string>} hex_files @param {Values} settings */
async function importFiles(hex_files, settings = {}) {
  const given = Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  try {
    /** @type {Result<{yaml: string, warnings: string[], measured_step_time_s?: number}>} */
    const { json } = await run(["import", ...Object.keys(hex_files), ...given], { hex_files });
    await change(["--import", "<imported>"], "", { "<imported>": json.yaml });
    const measured = document.querySelector('input[name="--step-time"]');
    if (measured && json.measured_step_time_s) {
      Object.assign(measured, { value: `${json.measured_step_time_s} s` });
      measured.dispatchEvent(new Event("input", { bubbles: true }));
    }
    showView("simulate");
    notify(["Imported into the job. The top of the YAML says what was assumed.", ...json.warnings].join(" "));
  } catch (error) {
    const refusal = asRefusal(error);
    const key = declaredKey(refusal.key);
    if (key?.path === refusal.key && (refusal.line === 0 || refusal.problem.includes("--set"))) {
      askFor(refusal, key, (value) => importFiles(hex_files, { ...settings, [key.path]: value }));
    } else {
      complain(error);
    }
  }
}

/** @param {File[]} files */
async function openFiles(files) {
  // A model takes its name from the folder of its config.json, which a browser does not tell.
  const pathOf = (/** @type {File} */ { name }) => (name === "config.json" ? `./model/${name}` : `./${name}`);
  const hexFiles = Object.fromEntries(await Promise.all(files.map(async (file) => [pathOf(file), await hexOf(file)])));
  const [first] = files;
  const scenario = first && files.length === 1 ? await scenarioIn(pathOf(first), hexFiles) : null;
  if (first && scenario) {
    setJob({ file: first.name, yaml: scenario.yaml });
    showView("simulate");
  } else if (first) {
    await importFiles(hexFiles);
  }
}

const picker = /** @type {HTMLInputElement} */ (byId("files"));
picker.addEventListener("change", () => {
  openFiles([...(picker.files ?? [])]).catch(complain);
  picker.value = "";
});
byId("open-button").addEventListener("click", () => picker.click());
byId("examples-button").addEventListener("click", () => showExamples().catch(complain));

for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(kind, (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      document.body.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") {
        openFiles([...event.dataTransfer.files]).catch(complain);
      }
    }
  });
}
