import type { Heap, Struct } from "./heap.js";
import { compiledModule, type Kernel, type KernelFunction, type KernelSource } from "./kernel.js";
import { nodeProcess } from "./platform.js";
import {
  type ModuleMessage,
  SLOT_COUNT,
  SLOTS,
  serveKernels,
  TICKET_BITS,
  type WorkerSetup,
} from "./worker.js";

/** About a millisecond of polling: longer than the gaps between the kernel calls of one fit. */
const SPIN_COUNT = 100_000;
const MAX_TASKS = (1 << TICKET_BITS) - 1;

interface Thread {
  postMessage(message: WorkerSetup | ModuleMessage): void;
  terminate(): unknown;
}

/**
 * Workers that run kernels. The caller claims tasks from the front and the workers from the back,
 * so a call never waits for a worker to start, and a task tends to stay with one core's cache.
 */
export class Pool {
  readonly #heap: Heap;
  readonly #control = new Int32Array(new SharedArrayBuffer(SLOT_COUNT * 4));
  readonly #workers: Thread[] = [];
  readonly #kernelNumbers = new Map<KernelSource, Map<string, number>>();
  /** A browser's main thread may only spin. */
  readonly #mayWait = typeof document === "undefined";
  #kernelCount = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Starts workers that do not keep the process alive. */
  startNodeWorkers(count: number): void {
    const threads = nodeProcess()?.getBuiltinModule("node:worker_threads");
    const source = `(${serveKernels})(process.getBuiltinModule("node:worker_threads").parentPort)`;
    try {
      while (threads && this.#workers.length < count) {
        const worker = new threads.Worker(source, { eval: true, execArgv: [] });
        worker.on("error", () => {});
        worker.unref();
        this.#add(worker);
      }
    } catch {
      // Workers may be forbidden, or fail to start. The caller then runs their tasks, with the same result.
    }
  }

  async startWebWorkers(count: number): Promise<void> {
    const url = URL.createObjectURL(new Blob([`(${serveKernels})(self)`], { type: "text/javascript" }));
    const start = () =>
      new Promise((resolve, reject) => {
        const worker = new Worker(url);
        worker.onmessage = resolve;
        worker.onerror = () =>
          reject(new Error("A worker could not start. The page must allow worker-src blob:."));
        this.#add(worker);
      });
    await Promise.all(Array.from({ length: count }, start)).finally(() => URL.revokeObjectURL(url));
  }

  stop(): void {
    for (const worker of this.#workers.splice(0)) worker.terminate();
  }

  /** Runs every task, on this thread and the workers. It returns or throws only once they are all idle. */
  run(
    kernel: Kernel<Struct>,
    local: KernelFunction,
    job: Struct,
    taskCount: number,
    meanwhile?: () => void,
  ): void {
    const control = this.#control;
    control[SLOTS.kernel] = this.#numberOf(kernel);
    control[SLOTS.job] = job.address;
    control[SLOTS.memoryVersion] = this.#heap.byteLength / 2 ** 16;
    control[SLOTS.failed] = 0;

    for (let firstTask = 0; firstTask < taskCount; firstTask += MAX_TASKS) {
      const offered = Math.min(MAX_TASKS, taskCount - firstTask);
      control[SLOTS.firstTask] = firstTask;
      control[SLOTS.finished] = 0;
      Atomics.store(control, SLOTS.tickets, (this.#kernelNumbers.size << (2 * TICKET_BITS)) | offered);
      if (Atomics.load(control, SLOTS.sleepers) > 0) Atomics.notify(control, SLOTS.tickets);

      let claimed = 0;
      try {
        if (firstTask === 0) meanwhile?.();
        while (this.#claimFront()) local(job.address, firstTask + claimed++, 0);
      } finally {
        while (this.#claimFront()) claimed++;
        this.#awaitWorkers(offered - claimed);
      }
    }
    if (control[SLOTS.failed]) throw new Error(`The kernel ${kernel.name} trapped in a worker.`);
  }

  #add(worker: Thread): void {
    worker.postMessage({
      memory: this.#heap.memory,
      control: this.#control,
      slots: SLOTS,
      ticketBits: TICKET_BITS,
      spinCount: SPIN_COUNT,
      thread: this.#workers.push(worker),
    });
  }

  /** The workers' number for a kernel, sending them its module the first time. */
  #numberOf({ source, name }: Kernel<Struct>): number {
    let numbers = this.#kernelNumbers.get(source);
    if (!numbers) {
      const module = compiledModule(source, this.#heap);
      const names = WebAssembly.Module.exports(module).map((entry) => entry.name);
      numbers = new Map(names.map((exported) => [exported, this.#kernelCount++]));
      this.#kernelNumbers.set(source, numbers);
      for (const worker of this.#workers) worker.postMessage({ module, names });
    }
    return numbers.get(name) as number;
  }

  #claimFront(): boolean {
    for (;;) {
      const tickets = Atomics.load(this.#control, SLOTS.tickets);
      if ((tickets & MAX_TASKS) === ((tickets >>> TICKET_BITS) & MAX_TASKS)) return false;
      const rest = tickets + (1 << TICKET_BITS);
      if (Atomics.compareExchange(this.#control, SLOTS.tickets, tickets, rest) === tickets) return true;
    }
  }

  #awaitWorkers(taskCount: number): void {
    const control = this.#control;
    for (let spins = 0; ; spins++) {
      const finished = Atomics.load(control, SLOTS.finished);
      if (finished === taskCount) return;
      if (spins < SPIN_COUNT || !this.#mayWait) continue;
      Atomics.store(control, SLOTS.callerAsleep, 1);
      Atomics.wait(control, SLOTS.finished, finished);
      Atomics.store(control, SLOTS.callerAsleep, 0);
    }
  }
}
