// A worker's end of one search: its queue, and its data, which is fetched once for all tasks and threads.
import { randomUUID } from "node:crypto";
import type { Job } from "@ml/validation";
import { type Job as QueuedTask, Worker } from "bullmq";
import { readJob } from "../payloads.js";
import type { SearchStore } from "../redis/searchStore.js";

export class JoinedSearch {
  /** When a coordinator of the search was last seen. */
  seenAt = performance.now();
  readonly #queue: Worker;
  #job: Promise<Job | undefined> | undefined;

  constructor(
    readonly digest: string,
    readonly store: SearchStore,
    readonly lockMilliseconds: number,
  ) {
    // Tasks are fetched by hand, since the threads are shared with other searches' queues.
    const options = { ...store.queueOptions, autorun: false, lockDuration: lockMilliseconds };
    this.#queue = new Worker(store.queueName, null, options);
    this.#queue.on("error", () => {});
  }

  get label(): string {
    return `search ${this.digest.slice(0, 8)}`;
  }

  /** Takes the next task and locks it. */
  claim(): Promise<QueuedTask | undefined> {
    return this.#queue.getNextJob(randomUUID(), { block: false });
  }

  /** Undefined if Redis no longer has it. Rejects if it is damaged. */
  async job(onReceived: (job: Job) => void): Promise<Job | undefined> {
    this.#job ??= this.#download(onReceived);
    let job: Job | undefined;
    try {
      job = await this.#job;
      return job;
    } finally {
      // The same search may be uploaded afresh.
      if (!job) this.#job = undefined;
    }
  }

  leave(): void {
    this.#queue.close(true).catch(() => {});
  }

  async #download(onReceived: (job: Job) => void): Promise<Job | undefined> {
    const bytes = await this.store.download();
    const job = bytes && (await readJob(bytes, this.digest));
    if (job) onReceived(job);
    return job;
  }
}
