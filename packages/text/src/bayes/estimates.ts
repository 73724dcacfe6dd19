// From rows to counts, from counts to probabilities, and from those to the classes of new rows.
import type { Label } from "@ml/core";
import { type Arena, type Design, type DesignRows, sum, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense } from "@ml/core/linalg";
import { multiplySparse } from "@ml/core/solvers";
import { addToCounts, CountJob, PosteriorJob, ROWS_PER_TASK, toPosteriors } from "../generated/bayes.js";
import { runKernel } from "../runKernel.js";
import { forEachBlock } from "./blocks.js";
import { FORMAT } from "./options.js";

/** All that fitting finds. */
export interface Counted<Class extends Label = Label> {
  readonly design: Design;
  readonly classes: readonly Class[];
  /** In proportion: they need not add up to 1. */
  readonly priors: Float64Array;
  /** For each class in turn, each column's total. */
  readonly counts: Float64Array;
  /** Above 0. */
  readonly alpha: number;
}

/** For each class in turn, the weighted sum of each column over its rows. */
export function countByClass(
  rows: DesignRows,
  codes: Int32Array,
  classCount: number,
  weights: Float64Array | undefined,
): Float64Array {
  return withArena((arena) => {
    const counts = arena.allocate(Float64Array, classCount * rows.design.width);
    forEachBlock(rows, ({ first, matrix: { rowCount }, job: block }) => {
      const blockWeights = arena.allocate(Float64Array, rowCount, UNCLEARED);
      if (weights) blockWeights.view.set(weights.subarray(first, first + rowCount));
      else blockWeights.view.fill(1);
      const blockCodes = arena.copy(Int32Array, codes.subarray(first, first + rowCount));
      const job = arena.struct(CountJob, { block, codes: blockCodes, weights: blockWeights, counts });
      runKernel(arena, addToCounts, job);
    });
    return counts.view.slice();
  });
}

/** ln((count + α) / Σ (count + α)) for each of one class's counts. */
export function logSharesOf(counts: Float64Array, alpha: number): Float64Array {
  const logTotal = Math.log(sum(counts) + alpha * counts.length);
  const logShares = new Float64Array(counts.length).fill(Math.log(alpha) - logTotal);
  for (let column = 0; column < counts.length; column++)
    if (counts[column] > 0) logShares[column] = Math.log(counts[column] + alpha) - logTotal;
  return logShares;
}

/** ln P(column | class) for one class. */
export function logSharesOfClass({ counts, alpha, design: { width } }: Counted, code: number): Float64Array {
  return logSharesOf(counts.subarray(code * width, (code + 1) * width), alpha);
}

export function logPriorsOf({ priors }: Counted): Float64Array {
  const logTotal = Math.log(sum(priors));
  return priors.map((prior) => Math.log(prior) - logTotal);
}

/** The classes of one column lie side by side, so that a row's cell needs one look into memory. */
function upload(arena: Arena, counted: Counted) {
  const classCount = counted.classes.length;
  const logShares = Dense.allocate(arena, counted.design.width, classCount, UNCLEARED);
  for (let code = 0; code < classCount; code++) {
    const own = logSharesOfClass(counted, code);
    const cells = logShares.cells.view;
    for (let column = 0; column < own.length; column++) cells[column * classCount + code] = own[column];
  }
  const logPriors = arena.copy(Float64Array, logPriorsOf(counted));
  return { logShares, job: arena.struct(PosteriorJob, { classCount, logPriors }) };
}

/** For each row, P(class | row) in proportion to P(class) × Π P(column | class) to the power of the cell. */
export function posteriorsOf(counted: Counted, rows: DesignRows): Float64Array {
  const classCount = counted.classes.length;
  const posteriors = new Float64Array(rows.rowCount * classCount);
  withArena((arena) => {
    const { logShares, job } = arena.resident(counted, upload);
    forEachBlock(rows, ({ first, matrix }) => {
      const scores = Dense.allocate(arena, matrix.rowCount, classCount, UNCLEARED);
      multiplySparse(matrix, logShares, scores);
      job.rowCount = matrix.rowCount;
      job.scores = scores.cells;
      job.hasImpossibleRow = false;
      const tasks = Math.ceil(matrix.rowCount / ROWS_PER_TASK);
      arena.run(toPosteriors, job, { tasks, nanoseconds: 7 * matrix.rowCount * classCount });
      if (job.hasImpossibleRow) {
        const row = first + Math.floor(scores.cells.view.findIndex(Number.isNaN) / classCount);
        throw new RangeError(`Row ${row}: the values overflow in ${FORMAT.type}.`);
      }
      posteriors.set(scores.cells.view, first * classCount);
    });
  });
  return posteriors;
}
