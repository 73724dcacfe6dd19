// A process's connections to Redis: one for commands, and one that announces it by subscribing to a channel.
import { isIP } from "node:net";
import { Redis } from "ioredis";
import type { Notify } from "../options.js";
import { unlessAborted } from "../waiting.js";
import type { Address } from "./address.js";

const CONNECT_MILLISECONDS = 10_000;
/** A server that owes a reply and sends nothing for this long is taken to be gone. */
const SILENCE_MILLISECONDS = 30_000;

function createClient({ host, port, db, username, password, isSecure }: Address): Redis {
  return new Redis({
    host,
    port,
    db,
    username,
    password,
    tls: isSecure ? { servername: isIP(host) ? undefined : host } : undefined,
    lazyConnect: true,
    // Commands wait for the connection to come back, as BullMQ's workers require.
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => Math.min(100 * attempt, 1000),
    socketTimeout: SILENCE_MILLISECONDS,
    disconnectTimeout: 100,
  });
}

export class Link {
  readonly commands: Redis;
  readonly subscriber: Redis;
  /** Grows whenever a connection is made. Redis may have lost everything in between. */
  connectionCount = 0;
  #lostAt: number | undefined;
  #lastError: unknown = "the connection was closed";
  #isOpen = false;

  constructor(
    readonly address: Address,
    private readonly notify: Notify,
  ) {
    this.commands = createClient(address);
    this.subscriber = createClient(address);
    for (const client of [this.commands, this.subscriber]) {
      client.on("error", (error) => {
        this.#lastError = error;
      });
      client.on("close", () => this.#noteLoss());
      client.on("ready", () => this.#noteReady());
    }
  }

  /** Fails at once if Redis cannot be reached: at the start, that is more likely a mistake than an outage. */
  async open(): Promise<void> {
    try {
      for (const client of [this.commands, this.subscriber]) {
        // `connect` hides the cause of a failure, and even succeeds when the database does not exist.
        const failure = new Promise((_, reject) => client.once("error", reject));
        await unlessAborted(
          Promise.race([failure, client.connect()]),
          AbortSignal.timeout(CONNECT_MILLISECONDS),
        );
      }
      this.#isOpen = true;
    } catch (error) {
      this.close();
      throw new Error(this.explain(error));
    }
  }

  get millisecondsOffline(): number {
    return this.#lostAt === undefined ? 0 : performance.now() - this.#lostAt;
  }

  /** Only text is passed on, since an error of ioredis carries its command, which may hold the password. */
  explain(error: unknown = this.#lastError): string {
    const { label, password } = this.address;
    const { name, message, code } = error as NodeJS.ErrnoException;
    const text = name === "TimeoutError" ? "it does not answer" : message || code || String(error);
    if (text.startsWith("WRONGPASS")) return `Redis at ${label} refused the user name or password.`;
    if (text.startsWith("NOAUTH")) return `Redis at ${label} needs a password, and the URL has none.`;
    const cause = password ? text.replaceAll(password, "***") : text;
    return `Cannot use Redis at ${label}: ${cause.replace(/\.$/, "")}.`;
  }

  close(): void {
    this.#isOpen = false;
    this.commands.disconnect();
    this.subscriber.disconnect();
  }

  #noteLoss(): void {
    if (!this.#isOpen || this.#lostAt !== undefined) return;
    this.#lostAt = performance.now();
    this.notify(`Lost the connection to Redis at ${this.address.label}. Trying again.`);
  }

  #noteReady(): void {
    this.connectionCount++;
    if (this.#lostAt === undefined || this.commands.status !== this.subscriber.status) return;
    this.#lostAt = undefined;
    this.notify(`Connected to Redis at ${this.address.label} again.`);
  }
}
