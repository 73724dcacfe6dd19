import { MAX_COLUMNS, requireAtMost } from "../limits.js";
import { requireHeap } from "../runtime/memoryLimit.js";
import { Matrix } from "./matrix.js";
import type { RowReader } from "./rowReader.js";
import { columnInfo, type Label, type Schema, schemaOf, UNSEEN } from "./schema.js";
import { SparseBuilder, type SparseMatrix } from "./sparseMatrix.js";

const BYTES_PER_NAME = 150;

/** Whose first level has no indicator: every column's, that of columns with two levels, or none. */
export type DroppedLevel = "first" | "ifBinary" | null;

/** Each column's levels, or null where it is not encoded. */
export type Categories = readonly (readonly Label[] | null)[];

/** Where one input column goes. */
interface Block {
  readonly encoded: boolean;
  readonly start: number;
  readonly width: number;
  /** The code of the first level that has an indicator. */
  readonly firstCode: number;
}

export interface Indicators {
  readonly outputSchema: Schema;
  expand(coded: RowReader): Matrix;
  /** Writes the indicators of `rowCount` coded rows, from `into[offset]` on. It must hold zeros. */
  expandInto(coded: Float64Array, rowCount: number, into: Float64Array, offset: number): void;
  compress(coded: RowReader): SparseMatrix;
  /** Adds the indicators of `rowCount` coded rows to a sparse matrix. */
  compressInto(coded: Float64Array, rowCount: number, builder: SparseBuilder): void;
  collapse(indicators: Matrix): Matrix;
}

/** Where each of the schema's columns goes, and the columns that result. */
function layOutBlocks(schema: Schema, categories: Categories, drop: DroppedLevel) {
  const count = categories.reduce((total, levels) => total + (levels?.length ?? 1), 0);
  requireAtMost(count, MAX_COLUMNS, "One-hot encoding would give", "column");
  requireHeap(BYTES_PER_NAME * count, "The names of the one-hot columns");
  const blocks: Block[] = [];
  const outputs = schema.columns.flatMap((column, at) => {
    const levels = categories[at];
    const firstCode = Number(drop === "first" || (drop === "ifBinary" && levels?.length === 2));
    const own = levels?.slice(firstCode).map((level) => columnInfo(`${column.name}=${level}`)) ?? [column];
    const start = at === 0 ? 0 : blocks[at - 1].start + blocks[at - 1].width;
    blocks.push({ encoded: levels !== null, start, width: own.length, firstCode });
    return own;
  });
  return { blocks, outputs };
}

/** Spreads each of the schema's columns for which `categories` has levels into columns named "name=level". */
export function indicatorsFor(schema: Schema, categories: Categories, drop: DroppedLevel): Indicators {
  const { blocks, outputs } = layOutBlocks(schema, categories, drop);
  const outputSchema = schemaOf(outputs, schema.named);

  function expandInto(coded: Float64Array, rowCount: number, into: Float64Array, offset: number): void {
    // A block at a time, so that the inner loop has nothing to look up.
    for (let column = 0; column < blocks.length; column++) {
      const { encoded, start, width, firstCode } = blocks[column];
      const [step, intoStep] = [blocks.length, outputs.length];
      for (let row = 0, at = offset + start; row < rowCount; row++, at += intoStep) {
        const value = coded[row * step + column];
        if (!encoded) into[at] = value;
        else if (value >= firstCode) into[at + (value | 0) - firstCode] = 1;
        else if (Number.isNaN(value)) into.fill(value, at, at + width);
      }
    }
  }

  function compressInto(coded: Float64Array, rowCount: number, builder: SparseBuilder): void {
    for (let row = 0, place = 0; row < rowCount; row++) {
      for (const { encoded, start, width, firstCode } of blocks) {
        const value = coded[place++];
        if (!encoded) builder.add(start, value);
        else if (value >= firstCode) builder.add(start + value - firstCode, 1);
        else if (Number.isNaN(value))
          for (let level = 0; level < width; level++) builder.add(start + level, value);
      }
      builder.endRow();
    }
  }

  function expand(rows: RowReader): Matrix {
    const result = Matrix.zeros(rows.rowCount, outputs.length, outputSchema);
    rows.forEachTile((coded, first, rowCount) =>
      expandInto(coded, rowCount, result.data, first * outputs.length),
    );
    return result;
  }

  function compress(rows: RowReader): SparseMatrix {
    const builder = new SparseBuilder(rows.rowCount * blocks.length);
    rows.forEachTile((coded, _, rowCount) => compressInto(coded, rowCount, builder));
    return builder.finish(outputSchema);
  }

  function collapse({ data, rowCount }: Matrix): Matrix {
    const result = Matrix.zeros(rowCount, blocks.length, schema);
    for (let row = 0, place = 0; row < rowCount; row++) {
      for (const { encoded, start, width, firstCode } of blocks) {
        const cells = data.subarray(row * outputs.length + start).subarray(0, width);
        // Rounding in a later step's inverse may leave an indicator just off 0 or 1.
        const highest = cells.reduce((most, cell) => Math.max(most, cell), 1e-9);
        if (!encoded || Number.isNaN(highest)) result.data[place++] = encoded ? highest : cells[0];
        else result.data[place++] = Math.max(UNSEEN, cells.indexOf(highest) + firstCode);
      }
    }
    return result;
  }

  return { outputSchema, expand, expandInto, compress, compressInto, collapse };
}
