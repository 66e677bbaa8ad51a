import { button, make, notify } from "./dom.js";
import { edited, setJob } from "./job.js";
import { showView } from "./tabs.js";
import { asRefusal } from "./worker.js";

const longestUnwrapped = 24;
const keysToAdopt = ["settings", "training", "serving", "replanned_training", "replanned_serving"];

/**
 * The records behind a study's first table, row by row: the baseline if it has one, then its results. After those,
 * `plan` may list the plainest layout.
 * @param {Figures} json
 * @param {HTMLTableRowElement[]} rows
 */
function recordsOf(json, rows) {
  const records = [...(json.baseline ? [json.baseline] : []), ...(Array.isArray(json.results) ? json.results : [])];
  const extra = (/** @type {HTMLTableRowElement} */ row) =>
    row.lastElementChild?.textContent === "the plainest" ? json.plainest : json.own;
  return rows.map((row, index) => /** @type {Figures | undefined} */ (records[index] ?? extra(row)));
}

/** @param {Job} studied @param {Figures} record */
async function adopt(studied, record) {
  try {
    setJob(await edited(studied, ["--adopt", JSON.stringify(record)]));
    showView("simulate", true);
    notify("The job is now that row. Undo takes it back.");
  } catch (error) {
    notify(asRefusal(error).message);
  }
}

/**
 * Gives each row of the report's table a button that makes it the job, and puts that table before the charts.
 * @param {HTMLElement} report
 * @param {Figures} json
 * @param {Job} studied
 */
export function offerRows(report, json, studied) {
  const table = report.querySelector("section table");
  if (!(table instanceof HTMLTableElement) || !Array.isArray(json.results) || json.results.length === 0) {
    return;
  }
  const [head, ...rows] = table.rows;
  const records = recordsOf(json, rows);
  head?.prepend(make("th"));
  for (const [index, row] of rows.entries()) {
    const record = records[index];
    const cell = make("td", { className: "adopt" });
    if (record && keysToAdopt.some((key) => record[key])) {
      cell.append(
        Object.assign(
          button("Adopt", () => adopt(studied, record)),
          { ariaLabel: `Adopt row ${index + 1}` },
        ),
      );
    }
    for (const other of row.cells) {
      other.classList.toggle("long", (other.textContent ?? "").length > longestUnwrapped);
    }
    row.prepend(cell);
  }
  report.querySelector("figure")?.before(table.closest("section") ?? "");
}
