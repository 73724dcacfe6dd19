// Spreads tasks over the cores. The caller starts on them at once, and calls in workers if much work remains.
import { setThreads } from "@ml/core";
import { memoryLimit, threadsToUse } from "@ml/core/authoring";
import type { Executor, FoldTask, Host, Job, RunControl, Session, TaskResult } from "./job.js";
import { repeatInTurns, serialSession } from "./serialExecutor.js";
import { Staffing } from "./staffing.js";
import { claimTask, type JobSetup, type TaskQueue } from "./workerMessages.js";
import { canStartWorkers, leasedWorkerCount, leaseWorker, type PooledWorker } from "./workerPool.js";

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
  #isHealthy = true;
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

    const staffing = new Staffing(tasks.length, this.setup.job.dataset.cells);
    await repeatInTurns(signal, () => {
      this.#hireIfWorthIt(queue, staffing);
      return this.#runHere(claimTask(queue));
    });
    staffing.finish(this.#workers.size > 0);
    await this.#awaitWorkers(signal);
    // What is still pending was claimed by a worker that died.
    await repeatInTurns(signal, () => this.#runHere(this.#pending.values().next().value));
  }

  close(): void {
    for (const worker of this.#workers) {
      // A worker that may have a task in hand would deliver it to the next search.
      if (this.#pending.size > 0 || !this.#isHealthy) worker.stop();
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
    while (this.#pending.size > 0 && this.#isHealthy && this.#workers.size > 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    signal.removeEventListener("abort", wake);
  }

  #hireIfWorthIt(queue: TaskQueue, staffing: Staffing): void {
    const hasRoom = () => this.#isHealthy && leasedWorkerCount() < threadsToUse() - 1;
    const wanted = hasRoom() ? staffing.workersFor(Atomics.load(queue.claimed, 0)) : 0;
    while (this.#workers.size < wanted && hasRoom()) this.#hire(queue);
  }

  #hire(queue: TaskQueue): void {
    const worker = leaseWorker({
      onResult: (result) => this.#deliver(result),
      onEnd: (ended) => {
        this.#workers.delete(ended);
        this.#isHealthy = false;
        this.#wake();
      },
    });
    this.#isHealthy = worker !== undefined;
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
      return canSpread
        ? new ThreadSession({ job, modules, memoryLimit: memoryLimit() }, host)
        : serialSession(host);
    },
  };
}
