// The tab that follows each change: `simulate`.
import { button, make } from "./dom.js";
import { figures, reading } from "./figures.js";
import { showValues, values } from "./form.js";
import { job, lastSource, onChange } from "./job.js";
import { addPin } from "./pins.js";
import { clearRefusal, refusalElement, reportElement } from "./report.js";
import { announce, showView } from "./tabs.js";
import { asRefusal, filesOf, pathOf, run } from "./worker.js";

const typingPauseMs = 20;
/** Half a word is no mistake yet. */
const refusalPauseMs = 450;

const progress = make("progress", { className: "live", ariaLabel: "Simulating", hidden: true });
const refusal = make("div");
const content = make("div", { id: "answer" });
/** @type {Result | null} */
let current = null;
/** The last answer, and the one from before the last step to undo. @type {Figures[]} */
let answers = [];
let answered = { file: "", source: "" };
let running = new AbortController();
let timer = 0;

/** @param {Result} result */
function tiles(result) {
  const row = make("div", { className: "tiles" });
  for (const figure of figures) {
    const read = reading(figure, result.json, answers[1]);
    if (read) {
      const change = make("em", { className: read.verdict, title: "Since the last change" }, read.change);
      row.append(make("div", {}, make("span", {}, figure.label), make("b", {}, read.text), change));
    }
  }
  return row;
}

/** @param {Result} result */
function show(result) {
  answers = job.file === answered.file ? answers : [];
  answers = [result.json, ...answers.slice(lastSource !== "" && lastSource === answered.source ? 1 : 0)].slice(0, 2);
  answered = { file: job.file, source: lastSource };
  current = result;
  const report = reportElement(result);
  const pin = button("Pin to compare", () => current && addPin(job, result.json, values), "pin");
  report.querySelector("header")?.prepend(pin);
  report.querySelector("header")?.after(tiles(result));
  content.replaceChildren(report);
  content.className = "";
  refusal.replaceChildren();
  clearRefusal();
}

/** @param {import("./worker.js").Refusal} error */
function refuse(error) {
  const isOfLayout = /^(training|serving)\.(parallel|virtual_stages|micro_batch|global_batch|replicas)/.test(error.key);
  const remedies = isOfLayout ? [button("Look for a layout", () => showView("plan", true))] : [];
  refusal.replaceChildren(refusalElement(error, ...remedies));
  content.className = "stale";
}

/** @param {AbortSignal} signal */
async function readValues(signal) {
  try {
    /** @type {Result<{written: Values, effective: Values | null}>} */
    const { json } = await run(["values", pathOf(job)], { files: filesOf(job), signal });
    if (!signal.aborted) {
      const known = Object.entries(json.effective ?? values.effective).filter(([, value]) => value !== "null");
      showValues({
        written: json.written,
        effective: { ...(answers[0]?.assumed ?? {}), ...Object.fromEntries(known) },
      });
    }
  } catch {
    // `simulate` fails too, and says why.
  }
}

/** @param {AbortSignal} signal */
async function simulate(signal) {
  progress.removeAttribute("value");
  progress.hidden = false;
  const onProgress = (/** @type {number} */ share) => share > 0 && progress.setAttribute("value", String(share));
  const [outcome] = await Promise.allSettled([
    run(["simulate", pathOf(job)], { files: filesOf(job), page: true, signal, onProgress }),
    readValues(signal),
  ]);
  if (signal.aborted) {
    return;
  }
  progress.hidden = true;
  if (outcome.status === "fulfilled") {
    show(outcome.value);
    const assumed = /** @type {Values | undefined} */ (outcome.value.json.assumed);
    showValues({ effective: { ...values.effective, ...assumed } });
  } else {
    timer = setTimeout(refuse, lastSource === "" ? 0 : refusalPauseMs, asRefusal(outcome.reason));
  }
  announce();
}

export function answerAnew() {
  running.abort();
  running = new AbortController();
  current = null;
  content.classList.add("waiting");
  clearTimeout(timer);
  timer = setTimeout(simulate, lastSource === "yaml" ? typingPauseMs : 0, running.signal);
  announce();
}

onChange(answerAnew);

/** @type {View} */
export const answerView = {
  name: "simulate",
  title: "Answer",
  panel: make("div", {}, progress, refusal, content),
  result: () => current,
};
