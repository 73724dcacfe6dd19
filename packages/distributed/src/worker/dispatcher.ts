// A worker's main loop: find the searches that have a coordinator, and keep each thread supplied with their tasks.
import type { Notify } from "../options.js";
import type { Link } from "../redis/link.js";
import { listMembers } from "../redis/presence.js";
import { SearchStore } from "../redis/searchStore.js";
import { Alarm } from "../waiting.js";
import { Attempt } from "./attempt.js";
import { JoinedSearch } from "./joinedSearch.js";
import type { ThreadPool } from "./threadPool.js";

interface DispatcherSettings {
  readonly notify: Notify;
  readonly version: string;
  readonly threads: number;
  readonly lockMilliseconds: number;
}

const POLL_MILLISECONDS = 250;
/** How long the data of an interrupted search is kept for its coordinator's return. */
const GRACE_MILLISECONDS = 60_000;

export class Dispatcher {
  readonly #joined = new Map<string, JoinedSearch>();
  readonly #attempts = new Map<Attempt, Promise<void>>();
  readonly #alarm = new Alarm();
  /** The searches that have a coordinator, starting with the one whose turn it is. */
  #turns: JoinedSearch[] = [];
  #foreignDigests = new Set<string>();
  #nextSurvey = 0;
  #lastProblem = "";
  #isStopping = false;

  constructor(
    private readonly link: Link,
    private readonly pool: ThreadPool,
    private readonly settings: DispatcherSettings,
  ) {}

  /** Resolves after `stop`, once the tasks in hand are given back. */
  async run(): Promise<void> {
    while (!this.#isStopping) {
      const hasStarted = await this.#startNext().catch((error) => this.#report(error));
      if (!hasStarted) await this.#alarm.sleep(POLL_MILLISECONDS);
    }
    await Promise.all(this.#attempts.values());
  }

  /** A coordinator has queued tasks. */
  wake(): void {
    this.#nextSurvey = 0;
    this.#alarm.ring();
  }

  stop(): void {
    this.#isStopping = true;
    for (const attempt of this.#attempts.keys()) attempt.abandon();
    this.#alarm.ring();
  }

  leaveSearches(): void {
    for (const search of this.#joined.values()) search.leave();
  }

  async #startNext(): Promise<boolean> {
    if (performance.now() >= this.#nextSurvey) await this.#survey();
    const attempt = this.#attempts.size < this.settings.threads && (await this.#claim());
    if (!attempt) return false;
    if (attempt.mustRunAlone) await Promise.all(this.#attempts.values());
    if (this.#isStopping) attempt.abandon();
    const running = this.#supervise(attempt);
    this.#attempts.set(attempt, running);
    if (attempt.mustRunAlone) await running;
    return true;
  }

  async #supervise(attempt: Attempt): Promise<void> {
    await attempt.run(this.pool).catch((error) => this.#report(error));
    this.#attempts.delete(attempt);
    this.#alarm.ring();
  }

  async #claim(): Promise<Attempt | undefined> {
    for (const search of [...this.#turns]) {
      this.#turns.push(...this.#turns.splice(0, 1));
      const queued = await search.claim();
      if (queued) return new Attempt(search, queued, this.settings.notify);
    }
    return undefined;
  }

  async #survey(): Promise<void> {
    const { version, notify } = this.settings;
    this.#nextSurvey = performance.now() + POLL_MILLISECONDS;
    const searches = await listMembers(this.link, "search");
    const foreign = searches.filter((search) => search.version !== version);
    for (const { digest, version: theirs } of foreign) {
      if (this.#foreignDigests.has(digest)) continue;
      notify(`Leaving a search with library version ${theirs} to others: this worker has ${version}.`);
    }
    this.#foreignDigests = new Set(foreign.map(({ digest }) => digest));

    const live = searches
      .filter((search) => search.version === version)
      .map(({ digest }) => this.#join(digest));
    this.#turns = [...new Set([...this.#turns, ...live])].filter((search) => live.includes(search));
    for (const search of this.#joined.values()) if (!live.includes(search)) await this.#leaveIfOver(search);
  }

  #join(digest: string): JoinedSearch {
    const { version, lockMilliseconds } = this.settings;
    const search =
      this.#joined.get(digest) ??
      new JoinedSearch(digest, new SearchStore(this.link.commands, version, digest), lockMilliseconds);
    this.#joined.set(digest, search);
    search.seenAt = performance.now();
    return search;
  }

  async #leaveIfOver(search: JoinedSearch): Promise<void> {
    if ([...this.#attempts.keys()].some((attempt) => attempt.search === search)) return;
    if (performance.now() - search.seenAt < GRACE_MILLISECONDS && (await search.store.hasData())) return;
    this.#joined.delete(search.digest);
    this.pool.forget(search.digest);
    search.leave();
  }

  #report(error: unknown): void {
    const problem = this.link.explain(error);
    if (problem !== this.#lastProblem && !this.#isStopping) this.settings.notify(problem);
    this.#lastProblem = problem;
  }
}
