import type { FoldTask, Job } from "./job.js";

/** Tasks that threads claim one by one from a shared counter, so that none waits for another to hand them out. */
export interface TaskQueue {
  readonly tasks: readonly FoldTask[];
  readonly claimed: Int32Array;
}

export function claimTask({ tasks, claimed }: TaskQueue): FoldTask | undefined {
  return tasks[Atomics.add(claimed, 0, 1)];
}

export interface JobSetup {
  readonly job: Job;
  readonly modules: ReadonlyMap<string, string>;
  readonly memoryLimit: number;
}

/** A worker gets a job, then any number of queues, and then null, to let go of the data. */
export type ToWorker = JobSetup | TaskQueue | null;
