// The few figures of `simulate --json` that head the answer, and that pins are compared by.

/** @param {number} number */
function rounded(number) {
  return number.toLocaleString("en-US", number < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

/** From how many seconds the reports use each unit, and its size. @type {[number, number, string][]} */
const timeUnits = [
  [2 * 86400, 86400, "days"],
  [2 * 3600, 3600, "h"],
  [600, 60, "min"],
  [1, 1, "s"],
  [1e-3, 1e-3, "ms"],
];

/** @param {number} seconds */
function time(seconds) {
  const [, size, unit] = timeUnits.find(([least]) => seconds >= least) ?? [0, 1e-6, "us"];
  return `${rounded(seconds / size)} ${unit}`;
}

/** `better` is the sign of a change for the better. */
export const figures = [
  { key: "step_time_s", label: "Step", text: time, better: -1 },
  { key: "tokens_per_s", label: "Tokens/s", text: rounded, better: 1 },
  { key: "mfu", label: "MFU", text: (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`, better: 1 },
  { key: "train_time_s", label: "Time to train", text: time, better: -1 },
  { key: "output_tokens_per_s", label: "Output tokens/s", text: rounded, better: 1 },
  { key: "requests_per_s", label: "Requests/s", text: rounded, better: 1 },
  { key: "ttft_s", label: "First token", text: time, better: -1 },
  { key: "tpot_s", label: "Each token", text: time, better: -1 },
  {
    key: "peak_memory_bytes",
    label: "GPU memory",
    text: (/** @type {number} */ bytes) => `${rounded(bytes / 2 ** 30)} GiB`,
    better: -1,
  },
  { key: "gpus", label: "GPUs", text: rounded, better: 0 },
];

/**
 * A figure as text, and how it differs from the same one of another answer. Null where the answer has none.
 * @param {(typeof figures)[number]} figure
 * @param {Figures} answer
 * @param {Figures | undefined} other
 */
export function reading({ key, text, better }, answer, other) {
  const [value, base] = [answer[key], other?.[key]];
  if (typeof value !== "number") {
    return null;
  }
  const percent = typeof base === "number" && base > 0 ? Math.round(1000 * (value / base - 1)) / 10 : 0;
  return {
    value,
    text: text(value),
    change: percent === 0 ? "" : `${percent > 0 ? "+" : "−"}${rounded(Math.abs(percent))}%`,
    verdict: ["worse", "", "better"][Math.sign(percent * better) + 1] ?? "",
  };
}
