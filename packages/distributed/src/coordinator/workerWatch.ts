import type { Notify } from "../options.js";
import type { Link } from "../redis/link.js";
import { listMembers } from "../redis/presence.js";

export interface WatchSettings {
  readonly notify: Notify;
  readonly version: string;
  readonly waitMilliseconds: number;
}

/** Workers that start together with the search, or reconnect with it, need a moment. */
const MILLISECONDS_BEFORE_NOTICE = 2000;

/** Tells why nothing is happening, when no worker can take the search. */
export class WorkerWatch {
  #aloneSince: number | undefined;
  readonly #said = new Set<string>();

  constructor(
    private readonly link: Link,
    private readonly settings: WatchSettings,
  ) {}

  /** Gives the reason to give up, once the wait is over. */
  async check(): Promise<string | undefined> {
    const { version, waitMilliseconds } = this.settings;
    const versions = (await listMembers(this.link, "worker")).map((worker) => worker.version);
    const others = versions.filter((other) => other !== version).join(", ");
    const mismatch = `Workers with library version ${others} cannot take this search, which has ${version}. Install the same versions everywhere.`;
    if (others) this.#sayOnce(mismatch);

    const absence = `No worker for this search is connected to ${this.link.address.label}.`;
    const advice = "Start one with: ml worker --redis URL";
    if (versions.includes(version)) {
      this.#aloneSince = undefined;
      this.#said.delete(`${absence} ${advice}`);
      return undefined;
    }
    this.#aloneSince ??= performance.now();
    const waited = performance.now() - this.#aloneSince;
    if (waited >= waitMilliseconds)
      return `${absence} Gave up after ${waitMilliseconds / 1000} s. ${others ? mismatch : advice}`;
    if (waited >= MILLISECONDS_BEFORE_NOTICE) this.#sayOnce(`${absence} ${advice}`);
    return undefined;
  }

  #sayOnce(message: string): void {
    if (!this.#said.has(message)) this.settings.notify(message);
    this.#said.add(message);
  }
}
