import { button, byId } from "./dom.js";
import { load, save } from "./storage.js";

/** @type {{view: View, tab: HTMLElement}[]} */
const tabs = [];
let shown = load("view", "simulate");
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener hears when the tab, or what it shows, has changed */
export function onViewChange(listener) {
  listeners.push(listener);
}

export function announce() {
  for (const listener of listeners) {
    listener();
  }
}

export function shownView() {
  return tabs.find(({ view }) => view.name === shown)?.view;
}

/** @param {string} name */
export function showView(name, takesFocus = false) {
  shown = tabs.some(({ view }) => view.name === name) ? name : "simulate";
  save("view", shown);
  for (const { view, tab } of tabs) {
    view.panel.hidden = view.name !== shown;
    tab.ariaSelected = String(view.name === shown);
    tab.tabIndex = view.name === shown ? 0 : -1;
    if (takesFocus && view.name === shown) {
      tab.focus();
    }
  }
  announce();
}

/** A count or a sign of work, after a tab's title. @param {string} name @param {string} badge */
export function setBadge(name, badge) {
  document.getElementById(`tab-${name}`)?.setAttribute("data-badge", badge);
}

/** @param {View[]} views */
export function addTabs(views) {
  for (const view of views) {
    const tab = Object.assign(
      button(view.title, () => showView(view.name)),
      { id: `tab-${view.name}`, role: "tab" },
    );
    Object.assign(view.panel, { id: `panel-${view.name}`, role: "tabpanel", tabIndex: 0 });
    tab.setAttribute("aria-controls", view.panel.id);
    view.panel.setAttribute("aria-labelledby", tab.id);
    tabs.push({ view, tab });
    byId("tabs").append(tab);
    byId("panels").append(view.panel);
  }
  showView(shown);
}

byId("tabs").addEventListener("keydown", (event) => {
  const at = tabs.findIndex(({ view }) => view.name === shown);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (to !== undefined) {
    event.preventDefault();
    showView(tabs.at(to)?.view.name ?? "", true);
  }
});
byId("skip").addEventListener("click", () => showView(shown, true));
