import { Remote } from "../worker/remote.js";
import type { jobs } from "./jobs/index.js";
import url from "./jobs/worker.ts?worker&url";

/** A worker that runs the workbench's jobs. */
export type Engine = Remote<typeof jobs>;

export const newEngine = (): Engine => new Remote(url);

/** Wraps a task so that it never runs twice at once, and calls made meanwhile lead to one more run. */
export function coalescing(task: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let isQueued = false;
  return () => {
    if (isQueued) return last;
    isQueued = true;
    const next = () => {
      isQueued = false;
      return task();
    };
    last = last.then(next, next);
    return last;
  };
}
