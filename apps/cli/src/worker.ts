import { notify } from "./terminal.js";

export interface WorkerFlags {
  readonly redis: string;
  readonly threads?: number;
  readonly lockSeconds?: number;
  readonly learners?: readonly string[];
}

/** An optional peer, so that only those who distribute install a Redis client. */
async function importDistributed() {
  try {
    return await import("@ml/distributed");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ERR_MODULE_NOT_FOUND" || !message.includes("'@ml/distributed'")) throw error;
    throw new Error("ml worker needs the package @ml/distributed. Install it beside @ml/cli.");
  }
}

export async function work({ redis, ...options }: WorkerFlags): Promise<void> {
  const { startWorker } = await importDistributed();
  const worker = await startWorker({ ...options, url: redis, onNotice: notify });
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  await worker.close();
  notify("Stopped.");
}
