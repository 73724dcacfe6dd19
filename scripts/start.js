// Builds the `ml` command and runs it where the user stands; with no arguments, on a sample table.
import { join } from "node:path";
import { node, root, turbo } from "./workspace.js";

turbo(["build", "--filter=@ml/cli"], { quiet: true });

const sample = join(root, "node_modules", "@observablehq", "sample-datasets", "penguins.csv");
const given = process.argv.slice(2);
if (given.length === 0) console.error("Sample: Palmer penguins (Gorman, Williams and Fraser 2014; CC0).");
const args = given.length > 0 ? given : ["train", sample, "--target", "species"];
node([join(root, "apps", "cli", "bin", "ml.js"), ...args], { cwd: process.env.INIT_CWD });
