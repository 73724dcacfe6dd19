// One try at one task, from its claim to its result.
import { countOf } from "@ml/core/authoring";
import { type FoldTask, failedTask, type Job, type TaskResult } from "@ml/validation";
import type { Job as QueuedTask } from "bullmq";
import type { Notify } from "../options.js";
import { readTask } from "../payloads.js";
import type { JoinedSearch } from "./joinedSearch.js";
import type { ThreadPool } from "./threadPool.js";

/**
 * A worker's death ends all of its tasks, and does not tell which was to blame. So a task that has been lost
 * twice has a worker to itself from then on, and only what happens then is held against it.
 */
const TRIES_IN_COMPANY = 2;
const TRIES_ALONE = 2;

export class Attempt {
  readonly #stopper = new AbortController();
  readonly #heartbeat: NodeJS.Timeout;
  readonly #id: string;
  readonly #token: string;
  readonly #earlierTriesAlone: number;
  #hasLock = true;

  constructor(
    readonly search: JoinedSearch,
    private readonly queued: QueuedTask,
    private readonly notify: Notify,
  ) {
    this.#id = queued.id as string;
    this.#token = queued.token as string;
    this.#earlierTriesAlone = Number(queued.data?.triesAlone) || 0;
    this.#heartbeat = setInterval(() => this.#renewLock(), Math.min(search.lockMilliseconds / 4, 1000));
  }

  get mustRunAlone(): boolean {
    return this.queued.stalledCounter + this.queued.attemptsMade >= TRIES_IN_COMPANY;
  }

  async run(pool: ThreadPool): Promise<void> {
    const { store } = this.search;
    try {
      const [isDone] = await Promise.all([store.isDone(this.#id), store.expireWithData()]);
      if (isDone) await this.#complete();
      else await this.#fit(pool);
    } catch (error) {
      // BullMQ refuses to move a task that is no longer ours, as when its search has just ended.
      if (await this.#renewLock()) throw error;
    } finally {
      clearInterval(this.#heartbeat);
      await store.expireWithData();
    }
  }

  /** Stops the fit, and gives the task back. */
  abandon(): void {
    clearInterval(this.#heartbeat);
    this.#stopper.abort();
  }

  async #fit(pool: ThreadPool): Promise<void> {
    if (this.#earlierTriesAlone >= TRIES_ALONE) {
      const tries = TRIES_IN_COMPANY + TRIES_ALONE;
      return this.#refuse(`The fit ended its worker on each of ${tries} tries. It may need more memory.`);
    }
    let work: { job: Job; task: FoldTask };
    try {
      const job = await this.search.job((received) => this.#announce(received));
      // The coordinator notices that the data is gone, and sends it and the tasks again.
      if (!job) return await this.#complete();
      work = { job, task: readTask(this.queued.data, this.#id, job) };
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) return this.#refuse(error.message);
      throw error;
    }
    await this.#setTriesAlone(this.#earlierTriesAlone + 1);
    await pool.run({ digest: this.search.digest, ...work }, this.#stopper.signal).then(
      (result) => this.#complete(result),
      (error) => this.#giveBack(error),
    );
  }

  #refuse(reason: string): Promise<void> {
    this.notify(`Task ${this.#id} of ${this.search.label} failed. ${reason}`);
    return this.#complete(failedTask({ id: this.#id }, reason));
  }

  /** The result is stored first, so that a death in between loses nothing. */
  async #complete(result?: TaskResult): Promise<void> {
    if (result) await this.search.store.addResult(result);
    await this.queued.moveToCompleted(null, this.#token, false);
  }

  async #giveBack(cause: Error): Promise<void> {
    if (!this.#hasLock) return;
    if (this.#stopper.signal.aborted) {
      await this.#setTriesAlone(this.#earlierTriesAlone);
      await this.queued.moveToWait(this.#token);
      return;
    }
    this.notify(`Task ${this.#id} of ${this.search.label} crashed: ${cause?.message}`);
    await this.queued.moveToFailed(new Error("crashed"), this.#token, false);
  }

  async #setTriesAlone(triesAlone: number): Promise<void> {
    if (this.mustRunAlone) await this.queued.updateData({ ...this.queued.data, triesAlone });
  }

  /** A lock that is gone means that the search has ended, or that another worker has the task: the fit stops. */
  async #renewLock(): Promise<boolean> {
    const renewal = this.queued.extendLock(this.#token, this.search.lockMilliseconds);
    this.#hasLock &&= Boolean(await renewal.catch(() => true));
    if (!this.#hasLock) this.abandon();
    return this.#hasLock;
  }

  #announce({ dataset, learners }: Job): void {
    const size = `${countOf(dataset.target.length, "row")}, ${countOf(learners.length, "candidate")}`;
    this.notify(`Received ${this.search.label}: ${size}.`);
  }
}
