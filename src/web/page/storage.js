// The browser keeps the work, so that neither a reload nor a new start of the program loses it.
import { notify } from "./dom.js";

const prefix = "fabricsim.1.";

/**
 * @template Value
 * @param {string} name
 * @param {Value} otherwise
 * @returns {Value}
 */
export function load(name, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + name) ?? localStorage.getItem(prefix + name) ?? "") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {(() => Storage)[]} stores @param {string} name @param {unknown} value */
function put(stores, name, value) {
  try {
    for (const store of stores) {
      store().removeItem(prefix + name);
      store().setItem(prefix + name, JSON.stringify(value));
    }
  } catch {
    notify("The browser has no room to keep this. Download what you need before you reload.");
  }
}

/** For this tab, and for the next that is opened. @param {string} name @param {unknown} value */
export function save(name, value) {
  put([() => sessionStorage, () => localStorage], name, value);
}

/** For every tab at once. @param {string} name @param {unknown} value */
export function share(name, value) {
  put([() => localStorage], name, value);
}
