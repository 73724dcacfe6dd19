import type { Schema } from "@ml/core";
import {
  type Arena,
  countOf,
  type RowSource,
  requireMemory,
  rowsPerBlock,
  streamRows,
  withArena,
} from "@ml/core/authoring";
import type { Trees } from "../format/trees.js";
import { Batch, TILE_ROWS } from "../generated/predict.js";
import { uploadForDescent } from "./descent.js";
import { sieveNanoseconds, uploadForSieving } from "./sieve.js";
import type { TreeSum } from "./treeSum.js";
import { uploadForWalking, walkNanoseconds } from "./walker.js";

/** The sieve costs the same for one row as for a tile of them. */
const MIN_SIEVED_BATCH = 40;
/** Preparing it takes about as long as walking this many rows. */
const ROWS_WORTH_A_SIEVE = 12_000;
const CELLS_IN_CACHE = 2 ** 16;

/** The trees for walking, with room for one row, so that the commonest call allocates nothing in the arena. */
function uploadWalker(arena: Arena, sum: TreeSum) {
  const walker = sum.descent ? uploadForDescent(arena, sum) : uploadForWalking(arena, sum);
  const columnCount = sum.schema.columns.length;
  const { outputCount } = sum;
  const rows = arena.allocate(Float64Array, columnCount);
  const sums = arena.allocate(Float64Array, outputCount);
  const batch = arena.struct(Batch, { rows, rowCount: 1, columnCount, rowsPerTask: 1, sums, outputCount });
  return { walker, row: rows, sums, sumOneRow: walker.prepare(batch) };
}

/** Adds up the leaves that each row reaches. Tree `t` adds to output `t % outputCount`. */
export class TreePredictor implements TreeSum {
  /** The same sum under another identity, since the arena keeps one upload for each. */
  readonly #sieveKey: TreeSum;
  #sieveIsFaster: boolean | undefined;
  #batchedRows = 0;

  constructor(
    readonly trees: Trees,
    readonly schema: Schema,
    readonly outputCount: number,
    readonly descent?: TreeSum["descent"],
  ) {
    this.#sieveKey = { trees, schema, outputCount };
  }

  /** `outputCount` sums for each row. A row's sums do not depend on the batch, to the last bit. */
  sum(source: RowSource): Float64Array {
    return withArena((arena) =>
      source.rowCount === 1 ? this.#sumOneRow(arena, source) : this.#sumBatch(arena, source),
    );
  }

  #sumOneRow(arena: Arena, source: RowSource): Float64Array {
    const { row, sums, sumOneRow } = arena.resident(this, uploadWalker);
    source.read(0, 1, row.view, 0);
    sumOneRow();
    const found = sums.view;
    const result = new Float64Array(found.length);
    for (let output = 0; output < found.length; output++) result[output] = found[output];
    return result;
  }

  #shouldSieve(rowCount: number): boolean {
    if (rowCount < MIN_SIEVED_BATCH || this.descent) return false;
    this.#batchedRows += rowCount;
    if (this.#batchedRows < ROWS_WORTH_A_SIEVE) return false;
    this.#sieveIsFaster ??= sieveNanoseconds(this) < walkNanoseconds(this);
    return this.#sieveIsFaster;
  }

  /** How many rows are read at once, and how many of them make a task. */
  #blockShape(
    totalRows: number,
    threadCount: number,
    sieves: boolean,
  ): { rowCount: number; rowsPerTask: number } {
    const width = Math.max(this.schema.columns.length, this.outputCount);
    const taskCount = 4 * threadCount;
    // A forest does not stay in the cache, so each tree should serve as many rows as do.
    const isForest = this.descent && this.trees.roots.length > 1;
    const taskRows = isForest ? Math.min(4096, Math.max(64, Math.floor(CELLS_IN_CACHE / width))) : TILE_ROWS;
    const rowCount = Math.min(totalRows, isForest ? taskCount * taskRows : rowsPerBlock(width));
    return {
      rowCount,
      rowsPerTask: sieves ? TILE_ROWS : Math.min(taskRows, Math.ceil(rowCount / taskCount)),
    };
  }

  #sumBatch(arena: Arena, source: RowSource): Float64Array {
    const { outputCount } = this;
    requireMemory(8 * source.rowCount * outputCount, () => `Predicting ${countOf(source.rowCount, "row")}`);
    const sieves = this.#shouldSieve(source.rowCount);
    const uploaded = sieves
      ? arena.resident(this.#sieveKey, uploadForSieving)
      : arena.resident(this, uploadWalker).walker;

    const columnCount = this.schema.columns.length;
    const { rowCount, rowsPerTask } = this.#blockShape(source.rowCount, arena.threadCount, sieves);
    const sums = arena.allocate(Float64Array, rowCount * outputCount);
    const batch = arena.struct(Batch, { rowCount, columnCount, rowsPerTask, sums, outputCount });
    const sumBlock = uploaded.prepare(batch);
    const result = new Float64Array(source.rowCount * outputCount);
    streamRows(arena, source, { width: columnCount, blockRows: rowCount }, (block) => {
      batch.rows = block.cells;
      batch.rowCount = block.rowCount;
      sumBlock(block.readNext);
      result.set(sums.view.subarray(0, block.rowCount * outputCount), block.start * outputCount);
    });
    return result;
  }
}
