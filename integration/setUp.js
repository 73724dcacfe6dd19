// Packs every package, and installs them all in one project that the tests share.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publicPackages } from "../scripts/packages.js";
import { compile, here, newProject, run, tarballOf } from "./tools.js";

export default function setUp({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), "ml-integration-"));
  run(here(".."), "npm", ["run", "pack", "--", join(scratch, "tarballs")]);
  const tarballs = publicPackages().map(({ manifest }) => tarballOf(scratch, manifest.name));
  const project = newProject(scratch, "all", [...tarballs, "@types/node@20"]);
  compile(project, ["everyFamily.ts"]);
  provide("scratch", scratch);
  provide("project", project);
  return () => rmSync(scratch, { recursive: true });
}
