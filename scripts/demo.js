// Builds the demo app and serves it on this machine: `npm run demo -- --port 8080 --open`.
import { join } from "node:path";
import { node, root, turbo } from "./workspace.js";

console.error("Building the demo.");
turbo(["build", "--filter=@ml/demo"], { quiet: true });
const vite = join(root, "node_modules", "vite", "bin", "vite.js");
node([vite, "preview", ...process.argv.slice(2)], { cwd: join(root, "apps", "demo") });
