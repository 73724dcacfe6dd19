import { serve } from "../worker/serve.js";
import type { Outcome, Sizes } from "./outcome.js";

export interface Call {
  readonly id: string;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly sizes: Sizes;
}

type Run = (settings: Call["settings"], sizes: Sizes) => Outcome | Promise<Outcome>;
const steps = import.meta.glob<Run>("./steps/*.ts", { import: "run" });

const jobs = {
  async runStep({ id, settings, sizes }: Call): Promise<Outcome> {
    const run = await steps[`./steps/${id}.ts`]();
    const outcome = await run(settings, sizes);
    // A chart's methods cannot be posted to the page.
    return { ...outcome, charts: outcome.charts.map(({ title, svg }) => ({ title, svg })) };
  },
};

export type TourJobs = typeof jobs;

serve(jobs);
