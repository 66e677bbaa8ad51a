/**
 * An element. Strings become text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} onclick */
export function button(text, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, text);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let lastId = 0;

export function newId() {
  lastId += 1;
  return `element-${lastId}`;
}

/** A name from the program, as a label: `nic_speed` is "NIC speed". @param {string} name */
export function inWords(name) {
  const words = name
    .replace(/[-_.]+/g, " ")
    .trim()
    .replace(/\b(gpu|nic|kv|tpp|sm|ffn|cuda|ttft|tpot|mtp)(?=s?\b)/g, (short) => short.toUpperCase())
    .replace("nvlink", "NVLink");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

let noticeTimer = 0;

/** Says what has just happened, for a few seconds. @param {string} text */
export function notify(text) {
  const notice = byId("notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 3000 + 40 * text.length);
}

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

export function closeDialog() {
  dialog.close();
}

/** @param {string} title @param {Node[]} content */
export function showDialog(title, ...content) {
  dialog.replaceChildren(make("h2", { id: "dialog-title" }, title), ...content, button("Close", closeDialog, "quiet"));
  dialog.close();
  dialog.showModal();
}
