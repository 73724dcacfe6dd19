import { Worker } from "node:worker_threads";
import type { FoldTask, Job, TaskResult } from "@ml/validation";
import { unlessAborted } from "../waiting.js";

/** The job comes with a thread's first task from it. A message without a task lets go of the job. */
export interface ToThread {
  readonly digest: string;
  readonly job?: Job;
  readonly task?: FoldTask;
}

class FitThread {
  readonly ready: Promise<unknown>;
  readonly #thread: Worker;
  readonly #digests = new Set<string>();
  readonly #death = new AbortController();

  constructor(modules: readonly string[]) {
    // The caller's flags, such as --input-type, may not suit a thread.
    this.#thread = new Worker(new URL("./fitThread.js", import.meta.url), {
      workerData: modules,
      execArgv: [],
    });
    this.#thread.on("error", (error) => this.#death.abort(error));
    this.#thread.on("exit", (code) => this.#death.abort(new Error(`its thread exited with code ${code}`)));
    this.ready = this.#nextMessage();
  }

  async run({ digest, job, task }: Required<ToThread>): Promise<TaskResult> {
    await this.ready;
    this.#thread.postMessage({ digest, task, job: this.#digests.has(digest) ? undefined : job });
    this.#digests.add(digest);
    return this.#nextMessage();
  }

  forget(digest: string): void {
    if (this.#digests.delete(digest)) this.#thread.postMessage({ digest });
  }

  stop(): Promise<unknown> {
    return this.#thread.terminate();
  }

  #nextMessage<Message>(): Promise<Message> {
    return unlessAborted(new Promise((resolve) => this.#thread.once("message", resolve)), this.#death.signal);
  }
}

/** As many threads as there are tasks at once. One that dies, or is stopped in the middle of a fit, is replaced. */
export class ThreadPool {
  readonly #all = new Set<FitThread>();
  readonly #idle: FitThread[] = [];

  constructor(private readonly modules: readonly string[]) {}

  /** Rejects if the learners cannot be loaded. */
  async warmUp(count: number): Promise<void> {
    while (this.#idle.length < count) this.#idle.push(this.#start());
    await Promise.all(this.#idle.map(({ ready }) => ready));
  }

  /** Rejects if the thread dies, or the signal aborts. */
  async run(work: Required<ToThread>, signal: AbortSignal): Promise<TaskResult> {
    signal.throwIfAborted();
    const thread = this.#idle.pop() ?? this.#start();
    try {
      const result = await unlessAborted(thread.run(work), signal);
      this.#idle.push(thread);
      return result;
    } catch (error) {
      this.#all.delete(thread);
      thread.stop();
      throw error;
    }
  }

  forget(digest: string): void {
    for (const thread of this.#all) thread.forget(digest);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((thread) => thread.stop()));
  }

  #start(): FitThread {
    const thread = new FitThread(this.modules);
    this.#all.add(thread);
    return thread;
  }
}
