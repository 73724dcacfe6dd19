import { type Arena, type Kernel, ONE_TASK, type Struct } from "@ml/core/authoring";

/** Most of this package's kernels work on one small block at a time, on the caller's thread. */
export function runKernel<Job extends Struct>(arena: Arena, kernel: Kernel<Job>, job: NoInfer<Job>): void {
  arena.run(kernel, job, ONE_TASK);
}
