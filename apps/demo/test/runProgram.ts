import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Compiles generated TypeScript strictly, runs it beside its data, and gives what it printed and saved. */
export function runProgram(code: string, dataName: string, data: string) {
  const folder = mkdtempSync(join(tmpdir(), "ml-demo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(pathOf("../node_modules"), join(folder, "node_modules"), "junction");
  writeFileSync(join(folder, dataName), data);
  writeFileSync(join(folder, "run.mts"), code);
  const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const types = ["--types", "node", "--typeRoots", pathOf("../../../node_modules/@types")];
  node(
    pathOf("../../../node_modules/typescript/bin/tsc"),
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    ...types,
    "run.mts",
  );
  return { printed: node("run.mjs"), model: readFileSync(join(folder, "model.json"), "utf8") };
}
