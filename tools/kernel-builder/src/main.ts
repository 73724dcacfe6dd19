// build-kernels ENTRY...: compiles kernels/ENTRY.ts into src/generated/ENTRY.ts.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { writeBindings } from "./bindings.js";
import { compile } from "./compile.js";

rmSync("src/generated", { recursive: true, force: true });
mkdirSync("src/generated", { recursive: true });
for (const entry of process.argv.slice(2)) {
  writeFileSync(`src/generated/${entry}.ts`, writeBindings(entry, await compile(`kernels/${entry}`)));
}
