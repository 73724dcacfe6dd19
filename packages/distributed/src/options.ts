import { describeValue } from "@ml/core/authoring";

export type Notify = (message: string) => void;

export interface ConnectionOptions {
  /** `redis://[[user]:password@]host[:port][/database]`, or `rediss://…` for TLS. There is no default. */
  readonly url: string;
  /** Hears of trouble that is being waited out, such as a lost connection. Default: `console.warn`. */
  readonly onNotice?: Notify;
}

export function readNotify(onNotice: unknown = console.warn): Notify {
  if (typeof onNotice === "function") return onNotice as Notify;
  throw new TypeError(`onNotice must be a function, not ${describeValue(onNotice)}.`);
}

export function toMilliseconds(name: string, seconds: unknown, mayBeInfinite = false): number {
  if (typeof seconds === "number" && seconds >= 0.1 && (mayBeInfinite || seconds <= 1e9))
    return Math.round(1000 * seconds);
  const range = mayBeInfinite ? "from 0.1 up" : "from 0.1 to 1e9";
  throw new RangeError(`${name} must be a number of seconds ${range}, not ${describeValue(seconds)}.`);
}

/** Refuses a bare URL before a general check of the options could quote it, password and all. */
export function requireOptionsObject(owner: string, options: unknown): void {
  if (typeof options !== "object" || options === null || options instanceof URL)
    throw new TypeError(`${owner} takes an object, such as { url: "redis://host:6379" }.`);
}
