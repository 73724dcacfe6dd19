import { orderKey, radixSort, valueOfKey } from "../../kernels/order";
import { Span } from "../../kernels/span";
import { Vector } from "../../kernels/vectorMath";

@unmanaged
class Probe {
  values: Span<f64>;
  results: Span<f64>;
  counts: Span<i32>;
  length: i32;
  trappingThread: i32;
}

/** Counts each task's runs, and notes its thread. */
export function mark(job: Probe, task: i32, thread: i32): void {
  if (thread === job.trappingThread) unreachable();
  job.counts[task] += 1;
  job.results[task] = <f64>thread;
}

export function exponentials(job: Probe, task: i32): void {
  job.results.setVector(2 * task, Vector.exp(job.values.vector(2 * task)));
}

export function logarithms(job: Probe, task: i32): void {
  job.results.setVector(2 * task, Vector.log(job.values.vector(2 * task)));
}

export function sort(job: Probe): void {
  const keys = job.values.as<i64>();
  for (let index = 0; index < job.length; index++) keys[index] = orderKey(job.values[index]);
  const sorted = radixSort(keys, job.results.as<i64>(), job.counts, job.length, 0);
  for (let index = 0; index < job.length; index++) job.results[index] = valueOfKey(sorted[index]);
}
