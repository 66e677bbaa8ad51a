import { button, make } from "./dom.js";
import { goToLine, markLine } from "./editor.js";
import { showFieldError } from "./form.js";
import { job } from "./job.js";

/** The page of `--html`, which the program has escaped and which has no script. @param {Result} result */
export function reportElement(result) {
  const page = new DOMParser().parseFromString(result.page, "text/html");
  return make("div", { className: "report" }, ...(page.querySelector("main")?.children ?? []));
}

/**
 * Says what is wrong, marks it in the form and the YAML, and leads there.
 * @param {import("./worker.js").Refusal} refusal
 * @param {HTMLElement[]} remedies
 */
export function refusalElement(refusal, ...remedies) {
  const line = refusal.file.replace(/^\.\//, "") === job.file.replace(/^\.\//, "") ? refusal.line : 0;
  const control = showFieldError(refusal);
  markLine(line);
  const place = [line > 0 ? `Line ${line}` : "", refusal.key].filter(Boolean).join(", ");
  const text = line > 0 || refusal.key ? [make("b", {}, `${place}: `), refusal.problem] : [refusal.message];
  const ways = [
    ...(control ? [button("Go to the setting", () => control.focus())] : []),
    ...(line > 0 ? [button("Go to the line", () => goToLine(line))] : []),
  ];
  return make("div", { className: "refusal", role: "alert" }, make("p", {}, ...text), ...ways, ...remedies);
}

export function clearRefusal() {
  showFieldError(null);
  markLine(0);
}
