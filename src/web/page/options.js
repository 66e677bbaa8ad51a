import { inWords, make, newId } from "./dom.js";
import { load, save } from "./storage.js";

const ofNoUseHere = ["--set", "--threads", "--csv"];
const seldomUsed = /^--(top|fix|batch-tolerance|emit|rules|also-set|max-.*)$/;
/** Where an option's name alone would not do. @type {Values} */
const labels = {
  "--top": "Rows",
  "--fix": "Keep fixed",
  "--caps": "NVLink caps",
  "--gpus": "Other GPUs",
  "--clusters": "Other clusters",
  "--under": "Under the rules",
  "--step-time": "Measured step",
  "--also-nodes": "Second run: servers",
  "--also-step-time": "Second run: step",
  "--also-set": "Second run: setting",
};

/** The form for a command's options, made from their declarations. */
export class Options {
  /** @param {CommandDeclaration} command */
  constructor(command) {
    this.name = `options.${command.name}`;
    /** @type {Values} */
    const saved = load(this.name, {});
    this.rows = command.options
      .filter(({ name, attaches }) => name.startsWith("--") && !attaches && !ofNoUseHere.includes(name))
      .map((option) => this.row(option, saved[option.name] ?? ""));
    const grid = (/** @type {boolean} */ seldom) =>
      this.rows.filter(({ input }) => seldomUsed.test(input.name) === seldom).map(({ element }) => element);
    const more = make("details", { hidden: grid(true).length === 0 }, make("summary", {}, "More options"));
    more.append(make("div", { className: "options" }, ...grid(true)));
    more.open = Object.keys(saved).some((name) => saved[name] && seldomUsed.test(name));
    this.element = make("div", {}, make("div", { className: "options" }, ...grid(false)), more);
    this.element.addEventListener("input", () => save(this.name, this.given()));
  }

  /** @param {OptionDeclaration} option @param {string} value */
  row(option, value) {
    const input = make("input", { id: newId(), name: option.name, required: option.required, autocomplete: "off" });
    Object.assign(input, option.value === "" ? { type: "checkbox", checked: value !== "" } : { value });
    const hint = make("small", { id: newId() }, option.help.replaceAll("`", ""));
    const error = make("p", { id: newId(), className: "error" });
    input.setAttribute("aria-describedby", `${error.id} ${hint.id}`);
    const label = make("label", { htmlFor: input.id }, labels[option.name] ?? inWords(option.name));
    return { input, error, element: make("div", {}, label, input, error, hint) };
  }

  /** @returns {Values} */
  given() {
    const text = (/** @type {HTMLInputElement} */ input) =>
      input.type === "checkbox" && !input.checked ? "" : input.value.trim();
    return Object.fromEntries(this.rows.map(({ input }) => [input.name, text(input)]));
  }

  words() {
    const given = this.given();
    return this.rows
      .filter(({ input }) => given[input.name])
      .flatMap(({ input }) => (input.type === "checkbox" ? [input.name] : [input.name, input.value.trim()]));
  }

  /** Whether it is about one of these options. @param {{key: string, problem: string} | null} refusal */
  showError(refusal) {
    for (const { input, error } of this.rows) {
      const isAtFault = refusal?.key === input.name;
      error.textContent = isAtFault ? refusal.problem : "";
      input.ariaInvalid = isAtFault ? "true" : null;
      if (isAtFault) {
        input.closest("details")?.setAttribute("open", "");
        input.focus();
      }
    }
    return this.rows.some(({ input }) => input.ariaInvalid);
  }
}
