// Node's built-ins are reached at run time, so that bundlers for the browser never see them.

export interface Port {
  postMessage(message: unknown): void;
  on(event: "message", listener: (message: never) => void): void;
}

export interface NodeWorker extends Port {
  on(event: "message" | "error" | "exit", listener: (message: never) => void): void;
  terminate(): unknown;
  ref(): void;
  unref(): void;
}

interface WorkerThreads {
  readonly Worker: new (file: URL, options: { execArgv: string[] }) => NodeWorker;
  readonly parentPort: Port | null;
}

interface NodeGlobals {
  readonly process?: {
    getBuiltinModule?(id: "node:worker_threads"): WorkerThreads;
    cpuUsage(): { user: number; system: number };
  };
  readonly setImmediate?: (callback: () => void) => void;
}

/** In Deno, timing the process and loading a worker's file would each ask the user for permission. */
const nodeProcess = () => ("Deno" in globalThis ? undefined : (globalThis as NodeGlobals).process);

/** Undefined in a browser and in Deno. */
export function workerThreads(): WorkerThreads | undefined {
  return nodeProcess()?.getBuiltinModule?.("node:worker_threads");
}

/** The time that all the threads of the process have run for. */
export function processorMilliseconds(): number {
  const { user = 0, system = 0 } = nodeProcess()?.cpuUsage() ?? {};
  return (user + system) / 1000;
}

/** Lets timers, messages and input have their turn. */
export function nextTurn(): Promise<void> {
  const { setImmediate = setTimeout } = globalThis as NodeGlobals;
  return new Promise((resolve) => setImmediate(() => resolve()));
}
