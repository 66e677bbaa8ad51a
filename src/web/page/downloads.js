// The job's YAML, and the report and the command of the tab that is shown.
import { byId, make } from "./dom.js";
import { job } from "./job.js";
import { onViewChange, shownView } from "./tabs.js";
import { fileName } from "./worker.js";

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Job} one */
export function downloadYaml(one) {
  download(fileName(one.file), one.yaml);
}

/** @param {Result} result */
function script({ words }) {
  const quoted = words.map((word) => (/^[\w.,/:=+@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return `#!/bin/sh\n# Run this where the downloaded YAML is.\nfabricsim ${quoted.join(" ")}\n`;
}

/** @param {string} id @param {string} extension @param {(result: Result) => string} text */
function offer(id, extension, text) {
  byId(id).addEventListener("click", () => {
    const result = shownView()?.result();
    if (result) {
      download(`${fileName(job.file).replace(/\.\w+$/, "")}-${shownView()?.name}.${extension}`, text(result));
    }
  });
  onViewChange(() => byId(id).toggleAttribute("disabled", !shownView()?.result()));
}

byId("download-yaml").addEventListener("click", () => downloadYaml(job));
offer("download-report", "html", (result) => result.page);
offer("download-command", "sh", script);
