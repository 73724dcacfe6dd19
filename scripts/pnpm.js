// Runs the pinned pnpm: `npm run pnpm -- add --filter @ml/data some-library`.
import { install, pnpm } from "./workspace.js";

const args = process.argv.slice(2);
if (args[0] === "exec") install();
pnpm(args);
