import type { Jobs, Reply, Request } from "./protocol.js";

export class Cancelled extends Error {}

type ProgressOf<Job> = Job extends (input: never, report: (progress: infer Progress) => void) => unknown
  ? Progress
  : never;

interface Pending {
  readonly result: (value: never) => void;
  readonly progress?: (value: never) => void;
  readonly reject: (error: Error) => void;
}

/** The page's handle on a worker that calls `serve`. The worker starts with the first job. */
export class Remote<Served extends Jobs> {
  readonly #script: string;
  readonly #pending = new Map<number, Pending>();
  #worker: Worker | undefined;
  #requestCount = 0;

  /** `url` is what Vite gives for `./worker.ts?worker&url`. */
  constructor(url: string) {
    // A worker made from a blob inherits the page's security policy; one made from a file does not.
    const source = `import ${JSON.stringify(new URL(url, location.href))};`;
    this.#script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }

  run<Name extends keyof Served & string>(
    name: Name,
    input: Parameters<Served[Name]>[0],
    progress?: (progress: ProgressOf<Served[Name]>) => void,
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    this.#worker ??= this.#start();
    const id = this.#requestCount++;
    this.#worker.postMessage({ id, name, input } satisfies Request);
    return new Promise((result, reject) => this.#pending.set(id, { result, reject, progress }));
  }

  /** Ends the worker at once, since a busy one reads no messages. Its unfinished jobs reject. */
  stop(reason: Error = new Cancelled("Cancelled.")): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
  }

  #start(): Worker {
    const worker = new Worker(this.#script, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    worker.onerror = ({ message }) => this.stop(new Error(message ?? "The worker could not be loaded."));
    return worker;
  }

  #receive({ id, kind, value }: Reply): void {
    const pending = this.#pending.get(id);
    if (kind !== "progress") this.#pending.delete(id);
    if (kind === "error") pending?.reject(new Error(String(value)));
    else pending?.[kind]?.(value as never);
  }
}
