// Answers that are kept, side by side, with the settings in which they differ.
import { button, inWords, make, notify } from "./dom.js";
import { downloadYaml } from "./downloads.js";
import { figures, reading } from "./figures.js";
import { setJob } from "./job.js";
import { writtenKeys } from "./keys.js";
import { load, share } from "./storage.js";
import { announce, setBadge, showView } from "./tabs.js";

/** @returns {Pin[]} */
export function pins() {
  return load("pins", []);
}

export const pinsElement = make("section", { id: "pins" });

/** @param {Pin[]} next */
function setPins(next) {
  share("pins", next);
  showPins();
}

/** As a browser would save it. @param {string} name */
function fileStem(name) {
  return name.replace(/[/\\:*?"<>|~]/g, "_");
}

/** @param {string} wanted @param {Pin[]} others */
function freeName(wanted, others) {
  let name = wanted;
  for (let number = 2; others.some((pin) => fileStem(pin.name) === fileStem(name)); number += 1) {
    name = `${wanted} (${number})`;
  }
  return name;
}

/** @param {Job} job @param {Figures} answer @param {{written: Values, effective: Values}} values */
export function addPin(job, answer, { written, effective }) {
  const same = pins().find((pin) => pin.yaml === job.yaml);
  if (same) {
    notify(`It is pinned already, as “${same.name}”.`);
    return;
  }
  const hardware = `${Number(answer.gpus).toLocaleString("en-US")} ${effective["cluster.node.gpu"] ?? "GPUs"}`;
  const name = freeName(`${effective["model.name"] ?? effective.name} on ${hardware}`, pins());
  const own = writtenKeys(written);
  const values = {
    ...effective,
    ...Object.fromEntries(own.map((key) => [key, written[`${key}.base`] ?? written[key] ?? ""])),
  };
  setPins([...pins(), { ...job, name, figures: answer, values, written: own }]);
  notify(`Pinned as “${name}”. Change the job and pin it again to compare the two.`);
}

/** @param {Pin} pin */
function heading(pin) {
  const others = () => pins().filter(({ name }) => name !== pin.name);
  const name = make("input", { value: pin.name, ariaLabel: "The pin's name", maxLength: 80 });
  name.addEventListener("change", () => {
    name.value = freeName(name.value.trim() || pin.name, others());
    share(
      "pins",
      pins().map((one) => (one.name === pin.name ? { ...one, name: name.value } : one)),
    );
    pin.name = name.value;
  });
  const open = button("Open", () => {
    setJob(pin);
    showView("simulate", true);
  });
  const remove = button(
    "Remove",
    () => {
      setPins(others());
      showView("compare", true);
    },
    "quiet",
  );
  return make(
    "th",
    { scope: "col" },
    name,
    make(
      "div",
      {},
      open,
      button("YAML", () => downloadYaml(jobOf(pin)), "quiet"),
      remove,
    ),
  );
}

/** @param {string} label @param {(Node | string)[][]} cells */
function row(label, cells) {
  return make("tr", {}, make("th", { scope: "row" }, label), ...cells.map((cell) => make("td", {}, ...cell)));
}

/** @param {(typeof figures)[number]} figure @param {Pin[]} all */
function figureRow(figure, all) {
  const readings = all.map((pin) => reading(figure, pin.figures, all[0]?.figures));
  const most = Math.max(...readings.map((read) => read?.value ?? 0));
  const cells = readings.map((read) => {
    const bar = make("i");
    bar.style.width = `${(100 * (read?.value ?? 0)) / most}%`;
    return read ? [make("b", {}, read.text), make("em", { className: read.verdict }, read.change), bar] : ["–"];
  });
  return readings.some(Boolean) ? [row(figure.label, cells)] : [];
}

export function showPins() {
  const all = pins();
  setBadge("compare", all.length > 0 ? String(all.length) : "");
  const differing = [...new Set(all.flatMap((pin) => pin.written))].filter(
    (key) => new Set(all.map((pin) => pin.values[key])).size > 1,
  );
  const fits = (/** @type {Pin} */ pin) =>
    pin.figures.fits === false ? make("b", { className: "worse" }, "no") : "yes";
  const table = make(
    "table",
    {},
    make("tr", {}, make("td"), ...all.map(heading)),
    ...differing.map((key) =>
      row(
        inWords(key),
        all.map((pin) => [pin.values[key] ?? "–"]),
      ),
    ),
    ...figures.flatMap((figure) => figureRow(figure, all)),
    row(
      "Fits in memory",
      all.map((pin) => [fits(pin)]),
    ),
  );
  const advice =
    "Press “Pin to compare” on an answer, change the job, and pin that too. They will stand here side by side.";
  pinsElement.replaceChildren(
    make(
      "h2",
      {},
      "Pinned scenarios",
      make("small", {}, all.length > 1 ? "Percentages are against the first." : advice),
    ),
    all.length > 0 ? make("div", { className: "scroll" }, table) : "",
  );
  announce();
}

/** A file of its own name, in the folder of the job that it was. @param {Pin} pin */
export function jobOf({ file, name, yaml }) {
  return { file: `${file.slice(0, file.lastIndexOf("/") + 1)}${fileStem(name)}.yaml`, yaml };
}

addEventListener("storage", (event) => event.key?.endsWith("pins") && showPins());
