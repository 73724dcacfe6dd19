import { redisExecutor } from "../../dist/index.js";
import { search } from "./search.js";

const { candidateCount, script, ...options } = JSON.parse(process.argv[2]);
const onProgress = ({ completed }) => console.error(`completed ${completed}`);
await search(candidateCount, script, { executor: redisExecutor(options), onProgress });
