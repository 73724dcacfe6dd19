export interface Visit {
  /** What follows the section's name in the address: `#/tour/trees` gives `["trees"]`. */
  readonly path: readonly string[];
  /** Aborted when the visitor goes to another page. */
  readonly signal: AbortSignal;
}

export interface Page {
  readonly title: string;
  readonly element: HTMLElement;
}

/** What a section's `index.ts` exports as `open`. */
export type OpenPage = (visit: Visit) => Page | Promise<Page>;
