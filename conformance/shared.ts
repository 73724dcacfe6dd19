import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder of public data and reference results, which is not part of the repository. */
export const sharedFolder = resolve(
  process.env.ML_SHARED || fileURLToPath(new URL("../../shared", import.meta.url)),
);

export const hasShared = existsSync(sharedFolder);

// Vitest drops what a wholly skipped file logs through the console.
if (!hasShared) {
  process.stderr.write(
    `Conformance suite skipped: there is no ${sharedFolder}. Set ML_SHARED to the data's folder.\n`,
  );
}

export function readShared(relativePath: string): Buffer {
  return readFileSync(join(sharedFolder, relativePath));
}
