import { inPlaceOf } from "./common_keys.js";
import { byId, make, newId } from "./dom.js";
import { change, lastSource } from "./job.js";
import { asRefusal } from "./worker.js";

const typingPauseMs = 20;
/** One that takes more words stands in the help. */
const longestDefault = 16;

/** @param {string} text */
function withoutBackquotes(text) {
  return text.replaceAll("`", "");
}

/** @param {KeyDeclaration} key */
export function controlFor(key) {
  if (key.choices.length > 0 && key.kind !== "yaml") {
    return make("select", {}, ...key.choices.map((name) => new Option(name, name)));
  }
  return make("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false });
}

/** One key's label, control and error. Emptying it takes the key out of the job. */
export class Field {
  /** @param {KeyDeclaration} key @param {string} label */
  constructor(key, label) {
    this.key = key;
    const id = newId();
    this.control = controlFor(key);
    Object.assign(this.control, { id, name: key.path });
    this.error = make("p", { id: newId(), className: "error" });
    this.element = make("div", { className: "field" }, make("label", { htmlFor: id }, label), this.control, this.error);
    this.timer = 0;
    /** Edits that are waiting or on their way, during which the job's value is behind the field's. */
    this.unsettled = 0;
    this.isRefused = false;
    this.control.setAttribute("aria-describedby", `${this.error.id} help`);
    this.control.addEventListener("focus", () => this.showHelp());
    this.control.addEventListener("input", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.send(), typingPauseMs);
    });
    this.control.addEventListener("change", () => (this.timer || this.control.tagName === "SELECT") && this.send());
  }

  showHelp() {
    const { path, help, range, by_default, kind } = this.key;
    const hints = [
      range && `Allowed: ${range}.`,
      by_default && `Default: ${by_default}.`,
      kind === "yaml" && "In YAML.",
    ];
    byId("help").replaceChildren(make("code", {}, path), withoutBackquotes([help, ...hints].filter(Boolean).join(" ")));
  }

  async send() {
    clearTimeout(this.timer);
    this.timer = 0;
    const { path } = this.key;
    const value = this.control.value.trim();
    this.unsettled += 1;
    try {
      const displaced = inPlaceOf[path] ? ["--unset", inPlaceOf[path]] : [];
      await change(value === "" ? ["--unset", path] : ["--set", `${path}=${value}`, ...displaced], path);
      if (this.isRefused) {
        this.showError("");
      }
    } catch (error) {
      const { file, line, problem } = asRefusal(error);
      this.showError(line > 0 && !file.startsWith("--") ? `Mend line ${line} of the YAML first.` : problem);
      this.isRefused = true;
    } finally {
      this.unsettled -= 1;
    }
  }

  /** @param {string} problem */
  showError(problem) {
    this.isRefused = false;
    this.error.textContent = withoutBackquotes(problem);
    this.control.ariaInvalid = problem === "" ? null : "true";
  }

  /** @param {Values} written @param {Values} effective */
  show(written, effective) {
    const { path, kind, choices, by_default } = this.key;
    let value = written[path] ?? "";
    const hasOwnKeys = kind === "section" && value.startsWith("{");
    if (hasOwnKeys) {
      value = written[`${path}.base`] ?? "";
    }
    // Where the job gives a value, that is the effective one too, and says nothing of the default.
    const fallback =
      (value === "" ? effective[path] : undefined) ??
      (by_default.length > longestDefault ? "automatic" : withoutBackquotes(by_default));
    const isTyping = this.control === document.activeElement && lastSource === path;
    if (this.timer || this.unsettled > 0) {
      return;
    }
    if (this.control instanceof HTMLSelectElement) {
      const names = value === "" || choices.includes(value) ? choices : [value, ...choices];
      const unset = fallback || (hasOwnKeys ? "custom" : "none");
      this.showOptions(this.control, [["", unset], ...names.map((name) => [name, name])]);
      this.control.value = value;
      this.control.classList.toggle("unset", value === "");
    } else {
      this.control.setAttribute("placeholder", fallback);
      this.control.value = isTyping ? this.control.value : value;
    }
  }

  /** Leaves an open list alone if it can. @param {HTMLSelectElement} select @param {string[][]} options */
  showOptions(select, options) {
    if (String(options) !== String([...select.options].map((option) => [option.value, option.text]))) {
      const [unset = "", ...named] = options.map(([value, text]) => new Option(text, value));
      select.replaceChildren(make("optgroup", { label: "Default" }, unset), ...named);
    }
  }
}
