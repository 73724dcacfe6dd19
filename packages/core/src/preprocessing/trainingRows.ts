import { readMatrix } from "../data/features.js";
import type { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import type { Schema } from "../data/schema.js";
import { type ColumnSummary, summarizeColumns } from "./summarizeColumns.js";

/** The cells of a column that count in training: those present, in rows of some weight. */
export interface PresentValues {
  readonly values: Float64Array;
  readonly weights: Float64Array | undefined;
}

/** What a transformer learns from. X is read when it is asked about, and copied only as far as the question needs. */
export class TrainingRows {
  readonly schema: Schema;
  readonly warnings: string[] = [];
  #isChecked = false;
  #matrix: Matrix | undefined;
  #summaries: (ColumnSummary | undefined)[] | undefined;
  #levelWeights: Float64Array[] | undefined;

  constructor(
    private readonly reader: RowReader,
    readonly weights: Float64Array | undefined,
  ) {
    this.schema = reader.schema;
  }

  warn(message: string): void {
    this.warnings.push(message);
  }

  /** A copy of all of X. */
  get matrix(): Matrix {
    this.#matrix ??= readMatrix(this.reader);
    this.#isChecked = true;
    return this.#matrix;
  }

  /** Undefined if the column has no values. */
  summaryOf(column: number): ColumnSummary | undefined {
    this.#summaries ??= summarizeColumns(this.reader, this.reader.schema.columns.length, this.weights, () =>
      this.#scan(() => {}),
    );
    this.#isChecked = true;
    return this.#summaries[column];
  }

  /** The total weight of each level of a category. */
  levelWeightsOf(column: number): Float64Array {
    this.#levelWeights ??= this.#weighLevels();
    return this.#levelWeights[column];
  }

  /** A copy of each of the given columns. */
  presentValues(columns: readonly number[]): PresentValues[] {
    const { reader, weights } = this;
    const width = this.schema.columns.length;
    const copies = columns.map(() => ({
      values: new Float64Array(reader.rowCount),
      weights: weights && new Float64Array(reader.rowCount),
      count: 0,
    }));
    if (columns.length === 0) return [];
    this.#scan((cells, start, end) => {
      for (const [at, copy] of copies.entries()) {
        let { count } = copy;
        for (let row = start, place = columns[at]; row < end; row++, place += width) {
          const weight = weights ? weights[row] : 1;
          copy.values[count] = cells[place];
          if (copy.weights) copy.weights[count] = weight;
          count += Number(weight > 0 && !Number.isNaN(cells[place]));
        }
        copy.count = count;
      }
    });
    return copies.map(({ values, weights, count }) => ({
      values: values.subarray(0, count),
      weights: weights?.subarray(0, count),
    }));
  }

  /** Throws at a cell that its column cannot hold, unless X has been read already. */
  checkCells(): void {
    if (!this.#isChecked) this.#scan(() => {});
  }

  #weighLevels(): Float64Array[] {
    const { weights } = this;
    const totals = this.schema.columns.map(({ levels }) => new Float64Array(levels.length));
    const categories = [...totals.entries()].filter(([, levels]) => levels.length > 0);
    this.#scan((cells, start, end) => {
      for (const [column, levels] of categories) {
        for (let row = start, place = column; row < end; row++, place += totals.length)
          if (cells[place] >= 0) levels[cells[place] | 0] += weights ? weights[row] : 1;
      }
    });
    return totals;
  }

  #scan(use: (cells: Float64Array, start: number, end: number) => void): void {
    this.reader.forEachTile((cells, start, rowCount) => use(cells, start, start + rowCount));
    this.#isChecked = true;
  }
}
