// The common keys, then the others that the job sets, then every key there is.
import { commonKeys, firstSections } from "./common_keys.js";
import { button, byId, inWords, make, notify } from "./dom.js";
import { Field } from "./field.js";
import { change, job } from "./job.js";
import { declaredKey, hasField, keys, writtenKeys } from "./keys.js";
import { load, save } from "./storage.js";
import { asRefusal, declared } from "./worker.js";

/** @type {Field[]} */
let fields = [];
/** @type {{written: Values, effective: Values}} */
export const values = { written: {}, effective: {} };
let faulty = { path: "", problem: "" };

/** @param {KeyDeclaration} key @param {string} label */
function addField(key, label) {
  const field = new Field(key, label);
  fields.push(field);
  field.show(values.written, values.effective);
  field.showError(key.path === faulty.path ? faulty.problem : "");
  return field.element;
}

/** @param {string} title @param {Node[]} content */
function group(title, ...content) {
  return make("fieldset", {}, make("legend", {}, title), ...content);
}

/** Its fields are made when it is first opened. @param {KeyDeclaration} section @param {string} title */
function branch(section, title) {
  const details = make("details", {}, make("summary", {}, title));
  const fill = () => {
    const own = section.path !== "" && hasField(section) ? [addField(section, "Preset")] : [];
    const inner = section.inner.map((key) => {
      const label = inWords(key.path.slice(section.path.length));
      return key.kind === "section" ? branch(key, label) : addField(key, label);
    });
    details.append(...own, ...inner);
  };
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {string} text */
function search(text) {
  const mostFound = 30;
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (/** @type {string} */ about) => words.every((word) => about.toLowerCase().includes(word));
  const matches = [...keys.values()].filter((key) => hasField(key) && holds(`${key.path} ${key.help}`));
  matches.sort((a, b) => Number(holds(b.path)) - Number(holds(a.path)));
  const shown = matches.slice(0, mostFound).map((key) => addField(key, inWords(key.path)));
  found.replaceChildren(...(words.length === 0 ? [] : shown.length > 0 ? shown : ["No setting has those words."]));
  tree.hidden = words.length > 0;
  fields = fields.filter((field) => field.element.isConnected);
}

/** Keeps the section that it leaves, for the way back. @param {"training" | "serving"} use */
async function turnTo(use) {
  const other = use === "training" ? "serving" : "training";
  if (use === currentUse()) {
    return;
  }
  const left = load("left", { file: "", use: "", section: "" });
  const section = (left.file === job.file && left.use === use && left.section) || firstSections(values.effective)[use];
  save("left", { file: job.file, use: other, section: values.written[other] });
  await change(["--unset", other, "--set", `${use}=${section}`]).catch((error) => notify(asRefusal(error).message));
}

/** Null for a job that runs something else in place of a model. */
function currentUse() {
  if (["jobs", "tasks", "chakra"].some((key) => key in values.written)) {
    return null;
  }
  return "serving" in values.written || "serving.engine" in values.effective ? "serving" : "training";
}

const useButtons = /** @type {const} */ (["training", "serving"]).map((use) =>
  Object.assign(
    button(inWords(use), () => turnTo(use)),
    { name: use },
  ),
);
const commonGroups = commonKeys.map(({ title, only, keys: labels }) => {
  const rows = Object.entries(labels).flatMap(([path, label]) => {
    const key = keys.get(path);
    return key ? [addField(key, label)] : [];
  });
  const uses = title === "Model" ? [make("div", { className: "switch" }, ...useButtons)] : [];
  return { only, paths: Object.keys(labels), element: group(title, ...rows, ...uses) };
});
const others = group("Also in this job");
const found = make("div", { id: "found" });
const tree = branch(declared.scenario, "Browse them all");
const searchBox = make("input", {
  type: "search",
  id: "search",
  placeholder: "Find a setting",
  ariaLabel: "Find a setting",
});
searchBox.addEventListener("input", () => search(searchBox.value));
byId("form").append(
  ...commonGroups.map(({ element }) => element),
  others,
  group("Every setting", searchBox, found, tree),
);

/** The field in use stays, even once it is empty. */
function showOthers() {
  const common = commonGroups.flatMap(({ element, paths }) => (element.hidden ? [] : paths));
  const wanted = new Set([...writtenKeys(values.written), faulty.path].filter((path) => !common.includes(path)));
  for (const field of fields.filter(({ element }) => others.contains(element))) {
    if (!wanted.delete(field.key.path) && field.control !== document.activeElement) {
      field.element.remove();
    }
  }
  fields = fields.filter((field) => field.element.isConnected);
  for (const key of [...wanted].map((path) => keys.get(path))) {
    if (key && hasField(key)) {
      others.append(addField(key, inWords(key.path.replace(/^(training|serving|cluster)\./, ""))));
    }
  }
  others.hidden = others.children.length === 1;
}

/** @param {Partial<typeof values>} changed */
export function showValues(changed) {
  Object.assign(values, changed);
  for (const { only, element } of commonGroups) {
    element.hidden = only !== undefined && !only.includes(currentUse() ?? "");
  }
  for (const useButton of useButtons) {
    useButton.ariaPressed = String(useButton.name === currentUse());
  }
  showOthers();
  for (const field of fields) {
    field.show(values.written, values.effective);
  }
}

/**
 * Puts the problem at its key's field, or takes it away. Returns the field's control, if there is one.
 * @param {{key: string, problem: string} | null} error
 */
export function showFieldError(error) {
  const key = error && declaredKey(error.key);
  // A fault of a whole section stands at the key in it that was changed last, or else at its first.
  const inside = fields.filter((field) => key && `${field.key.path}.`.startsWith(`${key.path}.`));
  const active = inside.find((field) => field.control === document.activeElement);
  const path = key?.kind === "section" ? ((active ?? inside[0])?.key.path ?? key.path) : key?.path;
  faulty = { path: path ?? "", problem: error?.problem ?? "" };
  showOthers();
  for (const field of fields) {
    field.showError(field.key.path === path ? faulty.problem : "");
  }
  return fields.find((field) => field.key.path === path && field.control.checkVisibility())?.control;
}
