export interface SuiteOptions {
  readonly threads: number;
  readonly repeats: number;
  readonly seed: number;
  /** Whether to run the row of this name. */
  wants(row: string): boolean;
}

export interface Suite {
  readonly name: string;
  /** The packages whose speed or quality it shows. */
  readonly packages: readonly string[];
  run(options: SuiteOptions): void;
}
