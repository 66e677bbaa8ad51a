import { declared } from "./worker.js";

/** Every declared key, by its dotted path. @type {Map<string, KeyDeclaration>} */
export const keys = new Map();

/** @param {KeyDeclaration} section */
function addKeysOf(section) {
  for (const key of section.inner) {
    keys.set(key.path, key);
    addKeysOf(key);
  }
}
addKeysOf(declared.scenario);

/** A section has a field only to name its preset. @param {KeyDeclaration} key */
export function hasField(key) {
  return key.kind !== "section" || key.choices.length > 0;
}

/** The key itself, or else the list or map that it lies in. @param {string} path */
export function declaredKey(path) {
  const names = path.split(".");
  while (names.length > 0 && !keys.has(names.join("."))) {
    names.pop();
  }
  return keys.get(names.join("."));
}

/** The keys that the job gives a value or a preset. @param {Values} written */
export function writtenKeys(written) {
  return Object.keys(written).filter((path) => {
    const key = keys.get(path);
    return key && (key.kind !== "section" || `${path}.base` in written || !written[path]?.startsWith("{"));
  });
}
