/** Why a command gave no answer. `key` and `line` say where, as far as that is known. */
export class Refusal extends Error {
  /** @param {{message: string, key?: string, file?: string, line?: number, problem?: string}} error */
  constructor(error) {
    super(error.message);
    this.key = error.key ?? "";
    this.file = error.file ?? "";
    this.line = error.line ?? 0;
    this.problem = error.problem ?? error.message;
  }
}

/** @param {unknown} error */
export function asRefusal(error) {
  return error instanceof Refusal ? error : new Refusal({ message: String(error) });
}

/** @type {{launch: string, job: Job | null, body_bytes: number}} */
export const start = await (await fetch("start.json")).json();

/** @param {ReadableStream<BufferSource>} body */
async function* linesOf(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.filter((line) => line !== "").map((line) => JSON.parse(line));
  }
}

/**
 * @typedef {object} RunOptions
 * @property {Record<string, string>} [files] the text that stands for each file
 * @property {Record<string, string>} [hex_files]
 * @property {boolean} [page]
 * @property {AbortSignal} [signal] stops the work itself
 * @property {(share: number) => void} [onProgress]
 */

/**
 * Runs a command, as typed after `fabricsim`. Throws a Refusal.
 * @template [Json=Figures]
 * @param {string[]} words
 * @param {RunOptions} options
 * @returns {Promise<Result<Json>>}
 */
export async function run(words, { signal, onProgress, ...request } = {}) {
  const body = new Blob([JSON.stringify({ words, ...request })]);
  if (body.size > start.body_bytes) {
    throw new Refusal({ message: "This is too large for the workbench; use the command line." });
  }
  let last = null;
  try {
    const response = await fetch("run", { method: "POST", body, signal });
    if (!response.ok || response.body === null) {
      last = { error: { message: await response.text() } };
    } else {
      for await (last of linesOf(response.body)) {
        if ("progress" in last) {
          onProgress?.(last.progress);
        }
      }
    }
  } catch {
    last = null;
  }
  if (last?.result) {
    const isJob = (/** @type {string} */ word) => Object.hasOwn(request.files ?? {}, word);
    const { json, page } = last.result;
    return { json, page, words: words.map((word) => (isJob(word) ? asPath(fileName(word)) : word)) };
  }
  const gone = "The workbench has stopped. Start `fabricsim ui` again and open its address; your work is kept.";
  throw new Refusal(last?.error ?? { message: gone });
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** It must not look like an option. @param {string} file */
function asPath(file) {
  return file.startsWith("-") ? `./${file}` : file;
}

/** @param {Job} job */
export function pathOf(job) {
  return asPath(job.file);
}

/** @param {Job[]} jobs */
export function filesOf(...jobs) {
  return Object.fromEntries(jobs.map((job) => [pathOf(job), job.yaml]));
}

/** @type {Result<{scenario: KeyDeclaration, commands: CommandDeclaration[]}>} */
const described = await run(["describe"]);
export const declared = described.json;
