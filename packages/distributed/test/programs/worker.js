import { startWorker } from "../../dist/index.js";

const learners = [new URL("./scripted.js", import.meta.url)];
const worker = await startWorker({ learners, ...JSON.parse(process.argv[2]) });
process.once("SIGTERM", () => worker.close());
