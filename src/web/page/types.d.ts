// What the worker's commands answer; src/cli/worker.hpp and src/web/workbench_commands.hpp have the rest.

type Figures = Record<string, unknown>;
/** By dotted key. */
type Values = Record<string, string>;

interface Result<Json = Figures> {
  json: Json;
  page: string;
  /** The command that gave it, with each job's file as a download names it. */
  words: string[];
}

interface KeyDeclaration {
  path: string;
  help: string;
  kind: "section" | "yaml" | "choice" | "text";
  type: string;
  range: string;
  by_default: string;
  /** Of a section, its presets. */
  choices: string[];
  inner: KeyDeclaration[];
}

interface OptionDeclaration {
  name: string;
  value: string;
  help: string;
  required: boolean;
  choices: string[];
  attaches: boolean;
}

interface CommandDeclaration {
  name: string;
  summary: string;
  options: OptionDeclaration[];
}

interface Job {
  /** What the text stands for. Its paths lead from there. */
  file: string;
  yaml: string;
}

interface Pin extends Job {
  name: string;
  figures: Figures;
  values: Values;
  written: string[];
}

/** One tab. */
interface View {
  name: string;
  title: string;
  panel: HTMLElement;
  /** What there is to download. */
  result(): Result | null;
}
