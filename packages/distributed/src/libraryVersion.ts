import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/** Adds the package whose `dist` folder holds `file`, and those of the library that it depends on. */
function collectVersions(file: string | URL, versions: Map<string, string>): Map<string, string> {
  const { name, version, dependencies } = JSON.parse(readFileSync(new URL("../package.json", file), "utf8"));
  versions.set(name, version);
  for (const dependency of Object.keys(dependencies ?? {})) {
    if (!dependency.startsWith("@ml/") || versions.has(dependency)) continue;
    collectVersions(pathToFileURL(createRequire(file).resolve(dependency)), versions);
  }
  return versions;
}

/** Such as 1.2.0+5d41402a. Packages are released one by one and any may change a score, so the digest covers all. */
export function libraryVersion(): string {
  const versions = [...collectVersions(import.meta.url, new Map())];
  const [[, ownVersion]] = versions;
  const digest = createHash("sha256").update(versions.sort().join()).digest("hex");
  return `${ownVersion}+${digest.slice(0, 8)}`;
}
