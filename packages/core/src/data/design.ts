// X for the learners that do arithmetic on it: categories become indicators, and missing cells are refused.
import { type Features, matchFeatures, readFeatures } from "./features.js";
import { type DroppedLevel, type Indicators, indicatorsFor } from "./indicators.js";
import { Matrix } from "./matrix.js";
import type { RowReader, WarningHandler } from "./rowReader.js";
import { type ColumnInfo, hasCategories, type Schema } from "./schema.js";
import { SparseBuilder, type SparseMatrix } from "./sparseMatrix.js";
import { SparseReader } from "./sparseReader.js";

/** A sparse copy starts with room for this many cells of each row, and grows if it needs more. */
const CELLS_EXPECTED_IN_A_ROW = 32;

/** How a model turns its columns into numbers. The schema decides it, so a model saves only that. */
export class Design {
  /** The columns after encoding. An indicator is called "name=level". */
  readonly outputSchema: Schema;
  readonly width: number;
  readonly indicators: Indicators | undefined;

  constructor(
    /** The learner, for messages. */
    readonly type: string,
    readonly schema: Schema,
    drop: DroppedLevel = null,
  ) {
    const levelsOf = ({ type, levels }: ColumnInfo) => (type === "category" ? levels : null);
    if (hasCategories(schema)) this.indicators = indicatorsFor(schema, schema.columns.map(levelsOf), drop);
    this.outputSchema = this.indicators?.outputSchema ?? schema;
    this.width = this.outputSchema.columns.length;
  }

  /** Opens X for a fitted model. A level that training did not see gets all zeros. */
  match(X: Features, options?: { readonly keepsMissing: boolean }): DesignRows {
    return new DesignRows(this, matchFeatures(X, this.schema), options);
  }
}

/** Rows of finite numbers, checked and encoded as they are read. `streamRows` takes them. */
export class DesignRows {
  readonly rowCount: number;
  readonly #reader: RowReader;

  constructor(
    readonly design: Design,
    reader: RowReader,
    { keepsMissing = false } = {},
  ) {
    this.rowCount = reader.rowCount;
    this.#reader = keepsMissing ? reader : reader.refuseMissing(design.type);
  }

  /** Whether X came as a sparse matrix. */
  get isSparse(): boolean {
    return this.#reader instanceof SparseReader;
  }

  /** How many of a row's cells are not 0, on average and at most. */
  get storedPerRow(): number {
    const reader = this.#reader;
    return reader instanceof SparseReader ? reader.storedCount / this.rowCount : reader.schema.columns.length;
  }

  /** Writes the rows from `start` up to `end` one after another, from `into[offset]` on. */
  read(start: number, end: number, into: Float64Array, offset: number): void {
    const { indicators, width } = this.design;
    if (!indicators) {
      this.#reader.read(start, end, into, offset);
      return;
    }
    into.fill(0, offset, offset + (end - start) * width);
    this.#reader.forEachTile(
      (coded, first, rowCount) =>
        indicators.expandInto(coded, rowCount, into, offset + (first - start) * width),
      start,
      end,
    );
  }

  readUnchecked(start: number, end: number, into: Float64Array, offset: number): void {
    if (this.design.indicators) this.read(start, end, into, offset);
    else this.#reader.readUnchecked(start, end, into, offset);
  }

  toMatrix(): Matrix {
    const matrix = Matrix.zeros(this.rowCount, this.design.width, this.design.outputSchema);
    this.read(0, this.rowCount, matrix.data, 0);
    return matrix;
  }

  /** The rows without their zeros, and with no dense copy on the way. It may be the caller's own X, so only read it. */
  toSparse(): SparseMatrix {
    if (this.#reader instanceof SparseReader) return this.#reader.checked();
    const { indicators, outputSchema, width } = this.design;
    const builder = new SparseBuilder(this.rowCount * Math.min(this.storedPerRow, CELLS_EXPECTED_IN_A_ROW));
    this.#reader.forEachTile((coded, _, rowCount) => {
      if (indicators) return indicators.compressInto(coded, rowCount, builder);
      for (let row = 0; row < rowCount; row++) {
        for (let column = 0; column < width; column++) builder.add(column, coded[row * width + column]);
        builder.endRow();
      }
    });
    return builder.finish(outputSchema);
  }

  /**
   * X itself if it came sparse, with none of its cells or indexes checked. Checking them takes longer than a
   * product does, so whoever can notice a fault in a result calls `toSparse` only then, which names it.
   */
  get uncheckedSparse(): SparseMatrix | undefined {
    return this.#reader instanceof SparseReader ? this.#reader.matrix : undefined;
  }

  /** Call it after reading rows to predict. */
  reportUnseen(onWarning?: WarningHandler): void {
    this.#reader.reportUnseen(onWarning);
  }
}

export interface DesignOptions {
  readonly drop?: DroppedLevel;
  /** Whether the learner will use `toSparse` for a sparse X, which then need not fit in memory dense. */
  readonly takesSparse?: boolean;
}

/** Opens X for fitting. */
export function readDesign(type: string, X: Features, { drop, takesSparse }: DesignOptions = {}): DesignRows {
  const reader = readFeatures(X, { takesSparse });
  return new DesignRows(new Design(type, reader.schema, drop), reader);
}

/** Any X as a sparse matrix. Categories become indicators named "name=level", and missing cells NaN. */
export function toSparse(X: Features): SparseMatrix {
  const reader = readFeatures(X, { takesSparse: true });
  return new DesignRows(new Design("toSparse", reader.schema), reader, { keepsMissing: true }).toSparse();
}
