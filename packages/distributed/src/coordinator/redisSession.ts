// The coordinator of one search. Starting, resuming and recovering from a restart of Redis are the same step:
// make sure that the data is there, read the results that are, and queue the tasks that still have none.
import { setTimeout as sleep } from "node:timers/promises";
import type { FoldTask, Job, RunControl, Session } from "@ml/validation";
import { resultReader } from "../payloads.js";
import type { Link } from "../redis/link.js";
import { channelOf } from "../redis/presence.js";
import { SearchStore } from "../redis/searchStore.js";
import { unlessAborted } from "../waiting.js";
import { TaskQueue } from "./taskQueue.js";
import { type WatchSettings, WorkerWatch } from "./workerWatch.js";

interface SessionSettings extends WatchSettings {
  readonly keepMilliseconds: number;
}

interface Round extends RunControl {
  readonly pending: Map<string, FoldTask>;
  /** The number of entries read from the list of results. */
  readCount: number;
  /** Failures among this many entries came before this round. A worker may have been at fault, so they are tried again. */
  earlierCount: number;
  /** The link's `connectionCount` when the pending tasks were queued. */
  queuedAt?: number;
}

const POLL_MILLISECONDS = 20;
const UPKEEP_MILLISECONDS = 250;
const CLOSE_MILLISECONDS = 5000;

export class RedisSession implements Session {
  readonly #store: SearchStore;
  readonly #channel: string;
  readonly #watch: WorkerWatch;
  readonly #readResult = resultReader();
  readonly #failure = new AbortController();
  #queue: TaskQueue | undefined;
  #working: Promise<void> | undefined;
  #nextUpkeep = 0;
  #nextProlonging = 0;

  constructor(
    private readonly link: Link,
    private readonly job: Job,
    digest: string,
    private readonly settings: SessionSettings,
  ) {
    this.#store = new SearchStore(link.commands, settings.version, digest);
    this.#channel = channelOf(link, "search", settings.version, digest);
    this.#watch = new WorkerWatch(link, settings);
  }

  async run(tasks: readonly FoldTask[], control: RunControl): Promise<void> {
    const signal = AbortSignal.any([control.signal, this.#failure.signal]);
    const pending = new Map(tasks.map((task) => [task.id, task]));
    // While Redis is away commands neither fail nor finish, so the clock is watched from outside them.
    const watchdog = setInterval(() => this.#checkConnection(), UPKEEP_MILLISECONDS);
    try {
      this.#working = this.#work({ ...control, signal, pending, readCount: 0, earlierCount: 0 });
      await unlessAborted(this.#working, signal);
    } catch (error) {
      if (!control.signal.aborted) throw error;
    } finally {
      clearInterval(watchdog);
    }
  }

  /** Never fails: the results are in hand, and keys that cannot be deleted expire. */
  async close({ finished }: { readonly finished: boolean }): Promise<void> {
    const canRelease = this.#queue && this.link.millisecondsOffline === 0;
    try {
      if (canRelease) await unlessAborted(this.#release(finished), AbortSignal.timeout(CLOSE_MILLISECONDS));
    } catch (error) {
      this.settings.notify(`${this.link.explain(error)} The search's keys are left to expire.`);
    }
    this.#queue?.close().catch(() => {});
    this.link.close();
  }

  async #release(isFinished: boolean): Promise<void> {
    // A step that was under way at a cancellation may still write.
    await this.#working?.catch(() => {});
    await this.link.subscriber.unsubscribe();
    await this.#store.release(this.#channel, isFinished);
  }

  async #work(round: Round): Promise<void> {
    const { link } = this;
    if (!this.#queue) await link.open();
    this.#queue ??= new TaskQueue(this.#store);
    while (round.pending.size > 0 && !round.signal.aborted) {
      const { connectionCount } = link;
      try {
        if (round.queuedAt !== connectionCount) await this.#submit(round, this.#queue);
        await this.#collect(round);
        if (round.pending.size === 0) return;
        await this.#keepUp(round, this.#queue);
      } catch (error) {
        const wasInterrupted = link.connectionCount !== connectionCount || link.millisecondsOffline > 0;
        if (!wasInterrupted) throw new Error(link.explain(error));
      }
      await sleep(POLL_MILLISECONDS);
    }
  }

  async #submit(round: Round, queue: TaskQueue): Promise<void> {
    const { link, settings } = this;
    const { connectionCount } = link;
    // Subscribing comes first: from then on, another coordinator of this search leaves its keys alone.
    await link.subscriber.subscribe(this.#channel);
    if (!(await this.#store.hasData())) await this.#store.upload(this.job, settings.keepMilliseconds);
    await this.#store.prolong(settings.keepMilliseconds);
    round.readCount = 0;
    round.earlierCount = await this.#store.resultCount();
    await this.#collect(round);
    if (round.signal.aborted) return;
    await queue.add([...round.pending.values()]);
    await link.commands.publish(channelOf(link, "worker", settings.version), "");
    round.queuedAt = connectionCount;
  }

  async #collect(round: Round): Promise<void> {
    while (round.pending.size > 0 && !round.signal.aborted) {
      const entries = await this.#store.resultsFrom(round.readCount);
      if (entries.length === 0) return;
      for (const result of entries.map(this.#readResult)) {
        const isEarlierFailure = round.readCount++ < round.earlierCount && result.error !== undefined;
        if (!isEarlierFailure && round.pending.delete(result.id)) round.onResult(result);
      }
    }
  }

  async #keepUp(round: Round, queue: TaskQueue): Promise<void> {
    const now = performance.now();
    if (now >= this.#nextProlonging) {
      this.#nextProlonging = now + Math.min(this.settings.keepMilliseconds / 10, 60_000);
      await this.#store.prolong(this.settings.keepMilliseconds);
    }
    if (now < this.#nextUpkeep) return;
    this.#nextUpkeep = now + UPKEEP_MILLISECONDS;
    await queue.recoverStalled();
    if (!(await this.#store.hasTasks())) {
      // A task that now has neither a place in the queue nor a result was lost, as when keys are flushed.
      await this.#collect(round);
      round.queuedAt = undefined;
    }
    const reasonToGiveUp = await this.#watch.check();
    if (reasonToGiveUp) this.#failure.abort(new Error(reasonToGiveUp));
  }

  #checkConnection(): void {
    const { waitMilliseconds } = this.settings;
    if (this.link.millisecondsOffline < waitMilliseconds) return;
    this.#failure.abort(new Error(`${this.link.explain()} Gave up after ${waitMilliseconds / 1000} s.`));
  }
}
