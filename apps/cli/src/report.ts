// The flag --report. The charts are loaded only when a report is written.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ReportOptions } from "@ml/auto/report";
import { prepareOutput } from "./files.js";
import { inCommandTerms } from "./messages.js";
import { notify } from "./terminal.js";

type MakePage = (reports: typeof import("@ml/auto/report"), options: ReportOptions) => string;

interface OutputFlags {
  readonly report?: string;
  readonly out?: string;
  readonly save?: string;
}

/** Where a file is or will be, through any link to it or to its folder. */
const locationOf = (path: string) =>
  existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));

/**
 * Throws now if the report could not be written, or would replace the data or another output, which must have
 * been prepared first. Gives the function that writes it, or undefined if none was asked for.
 */
export function prepareReport(dataPath: string, flags: OutputFlags) {
  const { report: path } = flags;
  if (path === undefined) return undefined;
  const write = prepareOutput(path, [dataPath]);
  for (const flag of ["out", "save"] as const) {
    const other = flags[flag];
    if (other === undefined) continue;
    if (locationOf(other) === locationOf(path)) {
      throw new Error(`--${flag} and --report name the same file.`);
    }
  }
  return async (makePage: MakePage, warnings: readonly string[]): Promise<void> => {
    // Only the file's name: its folder is nobody's business when the report is passed on.
    const source = dataPath === "-" ? "standard input" : basename(dataPath);
    write(makePage(await import("@ml/auto/report"), { source, warnings, reword: inCommandTerms }));
    notify(`Wrote the report to ${path}`);
  };
}
