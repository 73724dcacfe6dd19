// What a script needs of Node. In a browser, pageHost.ts takes its place.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setThreads } from "@ml/core";
import type { Job, Ours } from "./measurement.js";

/** The job that `runScript` gave to this process. The library is set to its number of threads. */
export function startJob<Given extends { readonly threads: number } = Job & Ours>(): Given {
  const job: Given = JSON.parse(process.argv[2]);
  setThreads(job.threads);
  return job;
}

/** Resets Linux's record of the peak, and gives a function for the growth since. */
export function watchMemory(): () => number {
  if (!existsSync("/proc/self/clear_refs")) return () => Number.NaN;
  const peak = () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
  writeFileSync("/proc/self/clear_refs", "5");
  const before = peak();
  return () => peak() - before;
}
