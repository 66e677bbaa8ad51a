// The job being worked on. Its YAML is the only truth: the form and every result follow from that text.
import { load, save } from "./storage.js";
import { filesOf, pathOf, run } from "./worker.js";

const mostSteps = 50;
const mostKeptLetters = 300_000;

/** @type {Job} */
export let job = load("job", { file: "", yaml: "" });
/** What made the last change: the YAML, or a field's key. Changes from one source are one step to undo. */
export let lastSource = "";
/** @type {{undo: Job[], redo: Job[]}} */
export const steps = load("steps", { undo: [], redo: [] });

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Job} next @param {string} source */
function become(next, source) {
  job = { file: next.file, yaml: next.yaml };
  lastSource = source;
  while (steps.undo.length > mostSteps || (steps.undo.length > 1 && JSON.stringify(steps).length > mostKeptLetters)) {
    steps.undo.shift();
  }
  save("job", job);
  save("steps", steps);
  for (const listener of listeners) {
    listener();
  }
}

/** @param {Job} next */
export function setJob(next, source = "") {
  if (next.file === job.file && next.yaml === job.yaml) {
    return;
  }
  if (job.file !== "" && (source === "" || source !== lastSource)) {
    steps.undo.push(job);
  }
  steps.redo = [];
  become(next, source);
}

/** @param {"undo" | "redo"} way */
export function step(way) {
  const next = steps[way].pop();
  if (next) {
    steps[way === "undo" ? "redo" : "undo"].push(job);
    become(next, "");
  }
}

/**
 * The job after the worker's `edit`.
 * @param {Job} from
 * @param {string[]} options
 * @param {Record<string, string>} files
 */
export async function edited(from, options, files = {}) {
  /** @type {Result<{yaml: string}>} */
  const result = await run(["edit", pathOf(from), ...options], { files: { ...filesOf(from), ...files } });
  return { file: from.file, yaml: result.json.yaml };
}

/** @type {Promise<unknown>} */
let lastEdit = Promise.resolve();

/**
 * Edits the job, after the edits that came before and over whatever is typed meanwhile.
 * @param {string[]} options
 * @param {Record<string, string>} files
 */
export function change(options, source = "", files = {}) {
  const edit = lastEdit.then(async () => {
    let from;
    let next;
    do {
      from = job;
      next = await edited(from, options, files);
    } while (from !== job);
    setJob(next, source);
  });
  lastEdit = edit.catch(() => null);
  return edit;
}
