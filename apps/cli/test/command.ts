import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const entry = fileURLToPath(new URL("../bin/ml.js", import.meta.url));

export const TIMEOUT = 120_000;

export function csv(header: string, rowCount: number, rowAt: (row: number) => string): string {
  return `${[header, ...Array.from({ length: rowCount }, (_, row) => rowAt(row))].join("\n")}\n`;
}

/** A folder that lasts for one test file, and the built command running in it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "ml-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return {
    folder,
    write: (name: string, text: string) => writeFileSync(join(folder, name), text),
    read: (name: string) => readFileSync(join(folder, name), "utf8"),
    /** The arguments are split at spaces. */
    ml: (line: string, input?: string) =>
      spawnSync(process.execPath, [entry, ...line.split(" ")], {
        cwd: folder,
        encoding: "utf8",
        input,
        maxBuffer: 2 ** 28,
      }),
  };
}
