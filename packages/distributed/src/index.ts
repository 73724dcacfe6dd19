export { type RedisExecutorOptions, redisExecutor } from "./coordinator/redisExecutor.js";
export { type RunningWorker, startWorker, type WorkerOptions } from "./worker/startWorker.js";
