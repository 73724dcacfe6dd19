// The passes over the file: one for most, and another for columns whose text turns out to be needed.
import { removeFormulaGuard } from "../formulaGuard.js";
import type { DeclaredType, ReadSettings } from "../readOptions.js";
import type { Sheet } from "../rows/sheet.js";
import { Collecting, Collector } from "./collector.js";
import { MissingMarkers } from "./missing.js";
import { TextColumn } from "./textColumn.js";

/** A file's columns as plain numbers, times or text, before the text is interpreted. */
export class GatheredColumns {
  readonly collectors: readonly Collector[];
  readonly missingValues: readonly number[];
  readonly #missing: MissingMarkers;
  readonly #rowCount: number;
  readonly #texts: TextColumn[] = [];

  constructor(
    private readonly sheet: Sheet,
    private readonly declared: readonly (DeclaredType | undefined)[],
    private readonly settings: ReadSettings,
  ) {
    this.#missing = new MissingMarkers(settings.missing);
    this.missingValues = this.#missing.values;
    const shared = new Collecting(sheet.rowCapacity, this.#missing, settings.decimal);
    this.collectors = declared.map(
      (type, column) => new Collector(shared, column, sheet.names[column], type),
    );
    this.#rowCount = this.#collect(this.collectors);
    this.gatherAgainAsText(({ holds }) => holds === "mixed");
  }

  gatherAgainAsText(needsText: (collector: Collector, column: number) => boolean): void {
    const chosen = this.collectors.filter(needsText);
    for (const collector of chosen) collector.holds = "text";
    if (chosen.length > 0) this.#collect(chosen);
  }

  valuesOf(column: number): Float64Array {
    return this.collectors[column].values.subarray(0, this.#rowCount);
  }

  /** Undefined for a column of plain numbers or times. */
  textOf(column: number): TextColumn | undefined {
    const { sheet, settings } = this;
    if (this.collectors[column].holds !== "text") return undefined;
    this.#texts[column] ??= new TextColumn(
      sheet.names[column],
      this.valuesOf(column),
      this.#cellsOf(column),
      {
        lineOf: (row) => sheet.lineOf(row),
        spellOption: settings.spellOption,
      },
    );
    return this.#texts[column];
  }

  #collect(collectors: readonly Collector[]): number {
    return this.sheet.forEachBatch((batch) => {
      for (const collector of collectors) collector.add(batch);
    });
  }

  /** The distinct cells as they are to be interpreted, with null for those that are missing. */
  #cellsOf(column: number): (string | null)[] {
    const cells = this.collectors[column].takeDistinctCells();
    if (this.declared[column] === "text") return cells.map((cell) => cell || null);
    return cells.map((cell) => {
      const text = cell.trim();
      return this.#missing.has(text) ? null : removeFormulaGuard(text);
    });
  }
}
