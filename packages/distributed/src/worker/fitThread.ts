// The program of a thread that fits. Fits are synchronous, so they are kept off the thread that renews the locks.
import { parentPort, workerData } from "node:worker_threads";
import { allModelTypes } from "@ml/auto";
import { setThreads } from "@ml/core";
import { type FoldTask, failedTask, type LearnerLookup, type TaskResult, taskRunner } from "@ml/validation";
import type { ToThread } from "./threadPool.js";

/** The library's learners, and those of the modules that this worker was started with. */
async function loadLearners(modules: readonly string[]): Promise<LearnerLookup> {
  const exported: unknown[] = allModelTypes();
  for (const url of modules) exported.push(...Object.values(await import(url)));
  return (type) =>
    exported.findLast(
      (value) => typeof value === "function" && "type" in value && value.type === type,
    ) as ReturnType<LearnerLookup>;
}

const lookUp = await loadLearners(workerData);
const runners = new Map<string, (task: FoldTask) => TaskResult>();

// The cores are shared out by task, so kernels get no threads of their own.
setThreads(1);
parentPort?.on("message", ({ digest, job, task }: ToThread) => {
  if (!task) return void runners.delete(digest);
  try {
    if (job) runners.set(digest, taskRunner(job, lookUp));
  } catch (error) {
    runners.set(digest, (each) => failedTask(each, `This worker cannot run the search: ${error}`));
  }
  parentPort?.postMessage(runners.get(digest)?.(task));
});
parentPort?.postMessage("ready");
