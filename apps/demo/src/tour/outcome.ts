import type { Chart } from "@ml/plot";

/** In pixels: a chart that shares its row, and one that fills it and finds its own height. */
export interface Sizes {
  readonly half: { readonly width: number; readonly height: number };
  readonly full: { readonly width: number };
}

/** What a step's `run` gives the page to show. */
export interface Outcome {
  readonly figures: Readonly<Record<string, number | string | null>>;
  readonly charts: readonly Pick<Chart, "title" | "svg">[];
  /** Text to show as a terminal would. */
  readonly printout?: string;
  readonly warnings?: readonly string[];
}
