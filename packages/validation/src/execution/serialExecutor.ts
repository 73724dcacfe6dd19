import type { Executor, FoldTask, Host, RunControl, Session } from "./job.js";
import { nextTurn } from "./platform.js";

const MILLISECONDS_PER_TURN = 25;

/** Repeats `step` until it gives false or the signal aborts, and lets the event loop turn meanwhile. */
export async function repeatInTurns(signal: AbortSignal, step: () => boolean): Promise<void> {
  let turnStart = performance.now();
  while (!signal.aborted && step()) {
    if (performance.now() - turnStart < MILLISECONDS_PER_TURN) continue;
    await nextTurn();
    turnStart = performance.now();
  }
}

export function serialSession(host: Host): Session {
  function run(tasks: readonly FoldTask[], { signal, onResult }: RunControl): Promise<void> {
    let next = 0;
    return repeatInTurns(signal, () => {
      if (next < tasks.length) onResult(host.runTask(tasks[next]));
      return ++next < tasks.length;
    });
  }
  return { run, close() {} };
}

/** Runs one fit at a time, on the calling thread. Each fit may use all the kernels' threads. */
export function serialExecutor(): Executor {
  return { open: (_job, host) => serialSession(host) };
}
