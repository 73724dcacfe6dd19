// Takes the place of host.ts and datasets.ts when a script is bundled for a browser. The job is in the page's address.
import { setThreads, startThreads } from "@ml/core";
import type { Job, Ours } from "./measurement.js";
import { type Dataset, type SyntheticSpec, synthesise } from "./synthetic.js";

const job: Job & Ours = JSON.parse(decodeURIComponent(location.hash.slice(1)));
setThreads(job.threads);
await startThreads();

export const startJob = (): Job & Ours => job;

/** A page cannot see its resident memory. */
export const watchMemory = () => (): number => Number.NaN;

export const loadDataset = (spec: SyntheticSpec & { seed: number }): Dataset => synthesise(spec, spec.seed);
