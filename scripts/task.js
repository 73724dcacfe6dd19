// Runs a turbo task on every package, or on those named: `npm test -- tree ensemble`.
import { availableParallelism } from "node:os";
import { turbo } from "./workspace.js";

const [task, ...rest] = process.argv.slice(2);
const filters = rest.map((argument) => (argument.startsWith("-") ? argument : `--filter=@ml/${argument}`));
turbo([task, `--concurrency=${availableParallelism()}`, ...filters]);
