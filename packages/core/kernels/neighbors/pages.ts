import { Span } from "../span";

/** The bytes that one task of `touchPages` takes. */
export const TOUCH_BYTES: i32 = 1 << 20;
const PAGE_BYTES: i32 = 4096;

@unmanaged
export class TouchJob {
  bytes: Span<u8>;
}

/** The first write to a page costs more than filling it. This lets an idle thread pay for it. */
export function touchPages(job: TouchJob, task: i32): void {
  const bytes = job.bytes.from(task * TOUCH_BYTES);
  for (let place = 0; place < TOUCH_BYTES; place += PAGE_BYTES) bytes[place] = 0;
}
