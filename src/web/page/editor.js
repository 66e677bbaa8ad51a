// The YAML. A clear text area lies over a copy of its lines, which gives them their numbers and shades.
import { byId, make } from "./dom.js";
import { job, onChange, setJob } from "./job.js";

const area = /** @type {HTMLTextAreaElement} */ (byId("yaml"));
const lines = byId("lines");

/** @param {string} text */
function lineElement(text) {
  const [, key = "", value = "", comment = ""] = text.match(/^([\s-]*[\w.-]+:(?=\s|$))?(.*?)((?:^|\s)#.*)?$/s) ?? [];
  return make(
    "div",
    {},
    make("span", { className: "key" }, key),
    value,
    make("span", { className: "comment" }, comment),
  );
}

export function showText() {
  byId("file").textContent = job.file;
  if (area.value !== job.yaml) {
    area.value = job.yaml;
  }
  const copy = document.createDocumentFragment();
  for (const text of area.value.split("\n")) {
    copy.append(lineElement(text));
  }
  lines.replaceChildren(copy);
}

/** Counted from 1; 0 marks none. @param {number} line */
export function markLine(line) {
  lines.querySelector(".faulty")?.classList.remove("faulty");
  lines.children[line - 1]?.classList.add("faulty");
  area.ariaInvalid = line > 0 ? "true" : null;
}

/** @param {number} line */
export function goToLine(line) {
  const end = area.value.split("\n").slice(0, line).join("\n").length;
  area.focus();
  area.setSelectionRange(end, end);
  lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
}

area.addEventListener("input", () => setJob({ file: job.file, yaml: area.value }, "yaml"));
onChange(showText);
