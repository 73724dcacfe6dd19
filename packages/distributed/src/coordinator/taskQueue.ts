// The coordinator's end of a search's BullMQ queue.
import type { FoldTask } from "@ml/validation";
import { Queue, Worker } from "bullmq";
import type { SearchStore } from "../redis/searchStore.js";

const TASKS_PER_BATCH = 1000;
/** Workers count a task's tries themselves, so that giving up yields a result. BullMQ must never give up. */
const UNLIMITED = 1e9;

export class TaskQueue {
  readonly #queue: Queue;
  /** It takes no tasks. The check for stalled ones writes keys, so it is done here, and ends before they are deleted. */
  readonly #inspector: Worker;

  constructor(private readonly store: SearchStore) {
    const { queueName, queueOptions } = store;
    this.#queue = new Queue(queueName, { ...queueOptions, skipMetasUpdate: true });
    this.#inspector = new Worker(queueName, null, {
      ...queueOptions,
      autorun: false,
      stalledInterval: 200,
      maxStalledCount: UNLIMITED,
    });
    // The link reports lost connections, and a call that fails rejects.
    this.#queue.on("error", () => {});
    this.#inspector.on("error", () => {});
  }

  /** BullMQ ignores a task whose id is already in the queue, as from another coordinator or an earlier run. */
  async add(tasks: readonly FoldTask[]): Promise<void> {
    const options = { attempts: UNLIMITED, removeOnComplete: true, removeOnFail: true, stackTraceLimit: 0 };
    for (let start = 0; start < tasks.length; start += TASKS_PER_BATCH) {
      const batch = tasks.slice(start, start + TASKS_PER_BATCH);
      await this.#queue.addBulk(
        batch.map((data) => ({ name: "fit", data, opts: { ...options, jobId: data.id } })),
      );
      await this.store.expireTasks(batch.map(({ id }) => id));
    }
  }

  /** Puts back the tasks whose locks have run out, because their workers died. */
  async recoverStalled(): Promise<void> {
    await this.#inspector.getBackend().moveStalledJobsToWait();
    await this.store.expireWithData();
  }

  async close(): Promise<void> {
    await Promise.all([this.#inspector.close(true), this.#queue.close()]);
  }
}
