// Builds the packages and runs the benchmark: `npm run bench -- ensemble`.
import { join } from "node:path";
import { node, root, turbo } from "./workspace.js";

turbo(["build", "--filter=@ml/bench..."], { quiet: true });
node([join(root, "bench", "dist", "main.js"), ...process.argv.slice(2)]);
