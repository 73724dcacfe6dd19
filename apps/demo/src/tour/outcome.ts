import type { Chart } from "@ml/plot";

/** The widths, in pixels, of a chart that shares its row and of one that fills it. */
export interface Widths {
  readonly half: number;
  readonly full: number;
}

/** What a step's `run` gives the page to show. */
export interface Outcome {
  readonly figures: Readonly<Record<string, number | string | null>>;
  readonly charts: readonly Pick<Chart, "title" | "svg">[];
  /** Text to show as a terminal would. */
  readonly printout?: string;
  readonly warnings?: readonly string[];
}
