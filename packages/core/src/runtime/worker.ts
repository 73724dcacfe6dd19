import type { KernelFunction } from "./kernel.js";

/** Places in the Int32Array through which the caller and the workers talk. */
export const SLOTS = {
  /** The unclaimed tasks `front..back`, and how many modules a worker must have to run them. */
  tickets: 0,
  kernel: 1,
  job: 2,
  firstTask: 3,
  /** Changes whenever the memory has grown. */
  memoryVersion: 4,
  // The rest are written by workers, so they get a cache line of their own.
  finished: 16,
  failed: 17,
  sleepers: 18,
  callerAsleep: 19,
} as const;

export const SLOT_COUNT = 32;
export const TICKET_BITS = 12;

export interface WorkerSetup {
  readonly memory: WebAssembly.Memory;
  readonly control: Int32Array;
  readonly slots: typeof SLOTS;
  readonly ticketBits: number;
  readonly spinCount: number;
  readonly thread: number;
}

export interface ModuleMessage {
  readonly module: WebAssembly.Module;
  readonly names: readonly string[];
}

interface Port {
  onmessage: (event: { data: WorkerSetup | ModuleMessage }) => void;
  postMessage(message: "ready"): void;
}

/**
 * The whole of a worker. It is sent as text, so it can use nothing from outside its own body, and
 * it names no inner function, since bundlers wrap those in helpers of their own.
 */
export function serveKernels(port: Port): void {
  const kernels: KernelFunction[] = [];
  let setup: WorkerSetup;
  let moduleCount = 0;
  let memoryVersion = 0;

  port.onmessage = ({ data }) => {
    if ("memory" in data) {
      setup = data;
      port.postMessage("ready");
      return;
    }
    const { memory, control, slots, ticketBits, spinCount, thread } = setup;
    const { exports } = new WebAssembly.Instance(data.module, { env: { memory } });
    for (const name of data.names) kernels.push(exports[name] as KernelFunction);
    moduleCount++;

    const mask = (1 << ticketBits) - 1;
    for (let idleSpins = 0; ; ) {
      const tickets = Atomics.load(control, slots.tickets);
      // Another module is on its way, and only the event loop can receive it.
      if (tickets >>> (2 * ticketBits) > moduleCount) return;

      const back = tickets & mask;
      if (back === ((tickets >>> ticketBits) & mask)) {
        if (++idleSpins < spinCount) continue;
        Atomics.add(control, slots.sleepers, 1);
        Atomics.wait(control, slots.tickets, tickets);
        Atomics.sub(control, slots.sleepers, 1);
      } else if (Atomics.compareExchange(control, slots.tickets, tickets, tickets - 1) === tickets) {
        try {
          if (memoryVersion !== control[slots.memoryVersion]) {
            // Without this, Node 20 may go on using the old size, and trap.
            memory.grow(0);
            memoryVersion = control[slots.memoryVersion];
          }
          kernels[control[slots.kernel]](control[slots.job], control[slots.firstTask] + back - 1, thread);
        } catch {
          Atomics.store(control, slots.failed, 1);
        }
        Atomics.add(control, slots.finished, 1);
        if (Atomics.load(control, slots.callerAsleep)) Atomics.notify(control, slots.finished);
      }
      idleSpins = 0;
    }
  };
}
