// The one arena of the process: who may use it, how many threads it gets, and when it is let go.
import { describeValue } from "../messages.js";
import { Arena } from "./arena.js";
import { nodeProcess } from "./platform.js";
import { Pool } from "./pool.js";

const IDLE_MILLISECONDS = 2000;
const BYTES_WORTH_RELEASING = 16 * 2 ** 20;
const MAX_THREADS = 256;

let active: Arena | undefined;
/** The collector is slow to free shared memory, so a released arena is reused for as long as it lasts. */
let released: WeakRef<Arena> | undefined;
let depth = 0;
let usedSinceCheck = false;
let watching = false;
let threads: number | undefined;
let webWorkersStarted = false;
/** Every prediction asks, and reaching `process` is slow. */
let isNode: boolean | undefined;

/** How many threads a job may use now, the caller's included. */
export function threadsToUse(): number {
  isNode ??= nodeProcess() !== undefined;
  if (!isNode && !webWorkersStarted) return 1;
  threads ??= Math.min(MAX_THREADS, nodeProcess()?.getBuiltinModule("node:os").availableParallelism() ?? 1);
  return threads;
}

function releaseWhenIdle(): void {
  watching = true;
  usedSinceCheck = false;
  const timer: unknown = setTimeout(() => {
    watching = false;
    // A page that started workers keeps them, since only an `await` could start them again.
    if (!active || webWorkersStarted) return;
    if (usedSinceCheck) return releaseWhenIdle();
    active.stopWorkers();
    released = new WeakRef(active);
    active = undefined;
  }, IDLE_MILLISECONDS);
  (timer as { unref?(): void }).unref?.();
}

function acquire(): Arena {
  active ??= released?.deref() ?? new Arena();
  // A job sizes its scratch space by the thread count, so the count changes only between jobs.
  if (depth === 0 && active.threadCount !== threadsToUse()) {
    active.stopWorkers();
    active.threadCount = threadsToUse();
  }
  return active;
}

/** Lends the arena. Whatever `use` allocates is freed when it returns. Calls may nest. */
export function withArena<Result>(use: (arena: Arena) => Result): Result {
  const arena = acquire();
  const wasEmpty = arena.top === arena.floor;
  const mark = arena.top;
  depth++;
  try {
    return use(arena);
  } finally {
    depth--;
    arena.top = wasEmpty ? arena.floor : mark;
    usedSinceCheck = true;
    if (!watching && (arena.pool || arena.heap.byteLength > BYTES_WORTH_RELEASING)) releaseWhenIdle();
  }
}

/**
 * Sets how many threads later jobs may use, the caller's included. With no argument it restores the
 * default: every core in Node, and one thread in a browser. Results do not depend on it.
 */
export function setThreads(count?: number): void {
  if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MAX_THREADS)) {
    throw new RangeError(
      `setThreads takes a whole number from 1 to ${MAX_THREADS}; got ${describeValue(count)}.`,
    );
  }
  if (count !== threads) webWorkersStarted = false;
  threads = count;
}

/**
 * Starts the workers in a cross-origin isolated page, and gives the number of threads that jobs will
 * use: that of `setThreads`, or else every core. Without isolation it gives 1. Node does not need it.
 */
export async function startThreads(): Promise<number> {
  if (nodeProcess() || webWorkersStarted || !globalThis.crossOriginIsolated) return threadsToUse();
  const count = threads ?? Math.min(MAX_THREADS, navigator.hardwareConcurrency);
  const arena = acquire();
  const pool = new Pool(arena.heap);
  await pool.startWebWorkers(count - 1);
  arena.stopWorkers();
  Object.assign(arena, { pool, threadCount: count });
  active = arena;
  threads = count;
  webWorkersStarted = true;
  return count;
}
