import { offerRows } from "./adoption.js";
import { button, make } from "./dom.js";
import { Options } from "./options.js";
import { refusalElement, reportElement } from "./report.js";
import { load, save } from "./storage.js";
import { announce } from "./tabs.js";
import { asRefusal, filesOf, pathOf, run } from "./worker.js";

/** @typedef {{jobs: Job[], words: string[]}} Question */

/** A command that runs when it is asked to: its options, its progress, and its last report. @implements {View} */
export class Study {
  /** @param {CommandDeclaration} command @param {string} title @param {() => Job[]} jobs */
  constructor(command, title, jobs) {
    this.name = command.name;
    this.title = title;
    this.jobs = jobs;
    this.options = new Options(command);
    /** @type {{jobs: Job[], result: Result} | null} */
    this.last = load(`result.${this.name}`, null);
    this.running = new AbortController();
    this.runButton = make("button", { className: "primary" }, "Run");
    this.cancelButton = button("Cancel", () => this.running.abort());
    this.progress = make("progress", { ariaLabel: "Progress" });
    this.status = make("span", { role: "status" });
    this.form = make("form", { className: "study" }, make("h2", {}, command.summary), this.options.element);
    this.form.append(make("div", { className: "run" }, this.runButton, this.cancelButton, this.progress, this.status));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.ask({ jobs: jobs(), words: this.options.words() });
    });
    this.refusal = make("div");
    this.outdated = make("p", { className: "outdated" }, "The job has changed since this ran. Run it again to follow.");
    this.report = make("div");
    this.panel = make("div", {}, this.form, this.refusal, this.outdated, this.report);
  }

  result() {
    return this.last?.result ?? null;
  }

  /** Shows the last report, and runs again what a reload cut short. */
  restore() {
    this.showRunning(false);
    this.showReport();
    /** @type {Question | null} */
    const question = load(`running.${this.name}`, null);
    if (question) {
      this.ask(question);
    }
  }

  followJobs() {
    const text = (/** @type {Job[]} */ jobs) => JSON.stringify(filesOf(...jobs));
    this.outdated.hidden = this.last === null || text(this.last.jobs) === text(this.jobs());
    this.refusal.replaceChildren();
  }

  showReport() {
    const report = this.last && reportElement(this.last.result);
    const [studied, ...more] = this.last?.jobs ?? [];
    if (this.last && report && studied && more.length === 0) {
      offerRows(report, this.last.result.json, studied);
    }
    this.report.replaceChildren(report ?? "");
    this.followJobs();
    announce();
  }

  /** @param {boolean} isRunning */
  showRunning(isRunning) {
    const [gone, come] = isRunning ? [this.runButton, this.cancelButton] : [this.cancelButton, this.runButton];
    come.hidden = false;
    if (document.activeElement === gone) {
      come.focus();
    }
    gone.hidden = true;
    this.progress.hidden = !isRunning;
    this.progress.removeAttribute("value");
    this.report.className = isRunning ? "stale" : "";
    this.panel.ariaBusy = String(isRunning);
    document.getElementById(`tab-${this.name}`)?.classList.toggle("running", isRunning);
  }

  /** @param {Question} question */
  async ask({ jobs, words }) {
    this.running.abort();
    const running = new AbortController();
    this.running = running;
    save(`running.${this.name}`, { jobs, words });
    this.showRunning(true);
    this.options.showError(null);
    this.refusal.replaceChildren();
    this.status.textContent = "";
    const onProgress = (/** @type {number} */ share) => share > 0 && this.progress.setAttribute("value", String(share));
    const request = { files: filesOf(...jobs), page: true, signal: running.signal, onProgress };
    const [outcome] = await Promise.allSettled([run([this.name, ...jobs.map(pathOf), ...words], request)]);
    if (running !== this.running || isLeaving) {
      return;
    }
    save(`running.${this.name}`, null);
    this.showRunning(false);
    if (outcome.status === "fulfilled") {
      this.last = { jobs, result: outcome.value };
      save(`result.${this.name}`, this.last);
      this.showReport();
      this.report.querySelector("section:has(table)")?.scrollIntoView({ block: "nearest" });
    } else if (running.signal.aborted) {
      this.status.textContent = "Cancelled.";
    } else if (!this.options.showError(asRefusal(outcome.reason))) {
      this.refusal.replaceChildren(refusalElement(asRefusal(outcome.reason)));
    }
  }
}

// A reload breaks off every request, which must not count as its end.
let isLeaving = false;
addEventListener("beforeunload", () => {
  isLeaving = true;
  setTimeout(() => (isLeaving = false), 1000); // a download leaves the page where it is
});
