import type { Schema } from "@ml/core";
import { type Arena, type Records, type RowSource, streamRows, UNCLEARED } from "@ml/core/authoring";
import { assignBins, BINNED_ROWS, BinJob, Feature } from "../generated/bin.js";
import { MAX_STRIPE_WIDTH } from "../generated/grow.js";
import type { BinnedColumn } from "./binPlan.js";
import { uploadCuts } from "./uploadCuts.js";

/** Rows as bytes in the arena. */
export interface BinnedRows {
  readonly schema: Schema;
  readonly plan: readonly BinnedColumn[];
  readonly features: Records<Feature>;
  /** The first feature of each stripe, and then the number of features. A stripe's bins are stored row by row. */
  readonly stripeBounds: readonly number[];
  /** The number of bins in all the features. */
  readonly binCount: number;
  readonly rowCount: number;
}

/** The bounds of `count` near-equal parts of `start..end`. */
export function evenBounds(start: number, end: number, count: number): number[] {
  return Array.from({ length: count + 1 }, (_, part) => start + Math.floor((part * (end - start)) / count));
}

/** Rows whose width is a power of two never straddle cache lines, which is worth a little padding. */
function paddedWidth(width: number): number {
  const power = 2 ** (32 - Math.clz32(width - 1));
  return 4 * width > 3 * power ? power : width;
}

/** Bins the rows of each source in turn, and numbers them in that order. */
export function binRows(
  arena: Arena,
  schema: Schema,
  plan: readonly BinnedColumn[],
  sources: readonly RowSource[],
): BinnedRows {
  const rowCount = sources.reduce((count, source) => count + source.rowCount, 0);
  const features = arena.records(Feature, plan.length);
  const stripeBounds = evenBounds(0, plan.length, Math.ceil(plan.length / MAX_STRIPE_WIDTH));
  const cuts = uploadCuts(
    arena,
    plan.map((binned) => ("cuts" in binned ? binned.cuts : [])),
  );
  let binCount = 0;
  for (const [place, end] of stripeBounds.slice(1).entries()) {
    const start = stripeBounds[place];
    const stripeWidth = paddedWidth(end - start);
    // Every row is read as if it had the full width.
    const stripe = arena.allocate(Uint8Array, rowCount * stripeWidth + MAX_STRIPE_WIDTH, UNCLEARED);
    for (let index = start; index < end; index++) {
      const binned = plan[index];
      Object.assign(features.at(index), {
        ...("cuts" in binned
          ? { cuts: cuts.at(index) }
          : { levelBins: arena.copy(Uint8Array, binned.levelBins) }),
        column: binned.column,
        binCount: binned.binCount,
        bins: arena.allocate(Uint8Array, rowCount, UNCLEARED),
        stripe: stripe.from(index - start),
        stripeWidth,
      });
      binCount += binned.binCount;
    }
  }

  const columnCount = schema.columns.length;
  const job = arena.struct(BinJob, {
    features,
    featureCount: plan.length,
    columnCount,
    values: arena.allocate(Float64Array, arena.threadCount * BINNED_ROWS),
    found: arena.allocate(Int32Array, arena.threadCount * BINNED_ROWS),
  });
  let rowsBefore = 0;
  for (const source of sources) {
    streamRows(arena, source, { width: columnCount }, (block) => {
      Object.assign(job, { rows: block.cells, firstRow: rowsBefore + block.start, rowCount: block.rowCount });
      arena.run(assignBins, job, {
        tasks: Math.ceil(block.rowCount / BINNED_ROWS),
        nanoseconds: 5 * block.rowCount * plan.length,
        meanwhile: block.readNext,
      });
    });
    rowsBefore += source.rowCount;
  }
  return { schema, plan, features, stripeBounds, binCount, rowCount };
}
