// Spreads tasks over the cores. The caller starts on them at once, and calls in workers if much work remains.
import { setThreads } from "@ml/core";
import { requireMemory, threadsToUse } from "@ml/core/authoring";
import type { Executor, FoldTask, Host, Job, RunControl, Session, TaskResult } from "./job.js";
import { repeatInTurns, serialSession } from "./serialExecutor.js";
import { claimTask, type JobSetup, type TaskQueue } from "./workerMessages.js";
import {
  canStartWorkers,
  hasIdleWorker,
  leasedWorkerCount,
  leaseWorker,
  type PooledWorker,
} from "./workerPool.js";

/** The first tasks run before the JIT compiler has, and say little of the rest. */
const MILLISECONDS_TO_JUDGE = 40;
/** The work that repays a new worker, which must load and compile the library, and one that is waiting. */
const MILLISECONDS_WORTH_A_WORKER = { cold: 500, warm: 40 };
/** So many cells, over all tasks, take that long whatever the learner. */
const CELLS_WORTH_A_WORKER = 2e7;
/** A thread holds its fold, and a fit takes up to three times its input. */
const COPIES_PER_THREAD = 4;

function fitsInMemory(bytes: number): boolean {
  try {
    requireMemory(bytes, () => "");
    return true;
  } catch {
    return false;
  }
}

function withOneKernelThread<Result>(work: () => Result): Result {
  const threads = threadsToUse();
  setThreads(1);
  try {
    return work();
  } finally {
    setThreads(threads);
  }
}

/** The same job with X in shared memory, which reaches each worker without a copy. */
function sharingCells(job: Job): Job {
  const cells = new Float64Array(new SharedArrayBuffer(job.dataset.cells.byteLength));
  cells.set(job.dataset.cells);
  return { ...job, dataset: { ...job.dataset, cells } };
}

class ThreadSession implements Session {
  readonly #workers = new Set<PooledWorker>();
  #sharedJob: Job | undefined;
  /** Once a worker has died or failed to start, no more are started. */
  #mayHire = true;
  #pending = new Map<string, FoldTask>();
  #control: RunControl | undefined;
  #wake = () => {};

  constructor(
    private readonly setup: JobSetup,
    private readonly host: Host,
  ) {}

  async run(tasks: readonly FoldTask[], control: RunControl): Promise<void> {
    const { signal } = control;
    this.#control = control;
    this.#pending = new Map(tasks.map((task) => [task.id, task]));
    const queue = { tasks, claimed: new Int32Array(new SharedArrayBuffer(4)) };
    for (const worker of this.#workers) worker.send(queue);

    const start = performance.now();
    await repeatInTurns(signal, () => {
      this.#hireIfWorthIt(queue, performance.now() - start);
      return this.#runHere(claimTask(queue));
    });
    await this.#awaitWorkers(signal);
    // What is still pending was claimed by a worker that died.
    await repeatInTurns(signal, () => this.#runHere(this.#pending.values().next().value));
  }

  close(): void {
    for (const worker of this.#workers) {
      if (this.#pending.size > 0) worker.stop();
      else worker.release();
    }
    this.#workers.clear();
  }

  #runHere(task: FoldTask | undefined): boolean {
    if (!task) return false;
    const run = () => this.host.runTask(task);
    this.#deliver(leasedWorkerCount() > 0 ? withOneKernelThread(run) : run());
    return true;
  }

  #deliver(result: TaskResult): void {
    if (this.#pending.delete(result.id)) this.#control?.onResult(result);
    this.#wake();
  }

  /** Waits until the workers have delivered, or one of them has died with who knows what in hand. */
  async #awaitWorkers(signal: AbortSignal): Promise<void> {
    const wake = () => this.#wake();
    signal.addEventListener("abort", wake);
    while (this.#pending.size > 0 && this.#mayHire && this.#workers.size > 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    signal.removeEventListener("abort", wake);
  }

  #hireIfWorthIt(queue: TaskQueue, elapsed: number): void {
    if (!this.#mayHire || leasedWorkerCount() >= threadsToUse() - 1) return;
    const { cells } = this.setup.job.dataset;
    const claimed = Atomics.load(queue.claimed, 0);
    const remaining = queue.tasks.length - claimed;
    const workLeft = elapsed < MILLISECONDS_TO_JUDGE ? 0 : (elapsed / Math.max(1, claimed)) * remaining;
    const share = MILLISECONDS_WORTH_A_WORKER[hasIdleWorker() ? "warm" : "cold"];
    const deserved = Math.max(workLeft / share, (cells.length * remaining) / CELLS_WORTH_A_WORKER);
    const wanted = Math.min(Math.floor(deserved), remaining - 1);
    while (this.#mayHire && this.#workers.size < wanted && leasedWorkerCount() < threadsToUse() - 1) {
      if (!fitsInMemory((this.#workers.size + 2) * COPIES_PER_THREAD * cells.byteLength)) return;
      this.#hire(queue);
    }
  }

  #hire(queue: TaskQueue): void {
    const worker = leaseWorker({
      onResult: (result) => this.#deliver(result),
      onEnd: (ended) => {
        this.#workers.delete(ended);
        this.#mayHire = false;
        this.#wake();
      },
    });
    this.#mayHire = worker !== undefined;
    if (!worker) return;
    this.#workers.add(worker);
    this.#sharedJob ??= sharingCells(this.setup.job);
    worker.send({ ...this.setup, job: this.#sharedJob });
    worker.send(queue);
  }
}

/** The default: as many threads as `setThreads` allows, each running whole fits. Without workers it is serial. */
export function threadExecutor(): Executor {
  return {
    open(job, host) {
      const { modules } = host;
      const canSpread = modules && canStartWorkers() && threadsToUse() > 1;
      return canSpread ? new ThreadSession({ job, modules }, host) : serialSession(host);
    },
  };
}
