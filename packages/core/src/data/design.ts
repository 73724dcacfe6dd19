// X for the learners that do arithmetic on it: categories become indicators, and missing cells are refused.
import { type Features, matchFeatures, readFeatures } from "./features.js";
import { type DroppedLevel, type Indicators, indicatorsFor } from "./indicators.js";
import { Matrix } from "./matrix.js";
import type { RowReader, WarningHandler } from "./rowReader.js";
import type { Schema } from "./schema.js";

const CELLS_PER_TILE = 4096;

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
    const categories = schema.columns.map((column) => (column.type === "category" ? column.levels : null));
    this.indicators = categories.some(Boolean) ? indicatorsFor(schema, categories, drop) : undefined;
    this.outputSchema = this.indicators?.outputSchema ?? schema;
    this.width = this.outputSchema.columns.length;
  }

  /** Opens X for a fitted model. A level that training did not see gets all zeros. */
  match(X: Features): DesignRows {
    return new DesignRows(this, matchFeatures(X, this.schema));
  }
}

/** Rows of finite numbers, checked and encoded as they are read. `streamRows` takes them. */
export class DesignRows {
  readonly rowCount: number;
  readonly #reader: RowReader;
  #tile: Float64Array | undefined;

  constructor(
    readonly design: Design,
    reader: RowReader,
  ) {
    this.rowCount = reader.rowCount;
    this.#reader = reader.refuseMissing(design.type);
  }

  /** Writes the rows from `start` up to `end` one after another, from `into[offset]` on. */
  read(start: number, end: number, into: Float64Array, offset: number): void {
    const { indicators, schema, width } = this.design;
    if (!indicators) {
      this.#reader.read(start, end, into, offset);
      return;
    }
    const tileRows = Math.min(this.rowCount, Math.ceil(CELLS_PER_TILE / schema.columns.length));
    this.#tile ??= new Float64Array(tileRows * schema.columns.length);
    for (let first = start; first < end; first += tileRows) {
      const last = Math.min(end, first + tileRows);
      this.#reader.read(first, last, this.#tile, 0);
      indicators.expandInto(this.#tile, last - first, into, offset + (first - start) * width);
    }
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

  /** Call it after reading rows to predict. */
  reportUnseen(onWarning?: WarningHandler): void {
    this.#reader.reportUnseen(onWarning);
  }
}

/** Opens X for fitting. */
export function readDesign(type: string, X: Features, drop: DroppedLevel = null): DesignRows {
  const reader = readFeatures(X);
  return new DesignRows(new Design(type, reader.schema, drop), reader);
}
