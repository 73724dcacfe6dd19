// Predicts each training row from the trees whose samples left it out.

import { requireMemory } from "@ml/core/authoring";
import { forEachRowsLeaves, type TreeProblem, type Trees } from "@ml/tree";
import { outOfBagScore } from "../outOfBagScore.js";

/** A bit for each row and tree: whether the tree drew the row. */
export class Samples {
  readonly #bits: Uint8Array;
  readonly #bytesPerRow: number;

  constructor(rowCount: number, treeCount: number) {
    this.#bytesPerRow = Math.ceil(treeCount / 8);
    requireMemory(rowCount * this.#bytesPerRow, () => "Keeping every tree's sample");
    this.#bits = new Uint8Array(rowCount * this.#bytesPerRow);
  }

  record(tree: number, isSampled: Uint8Array): void {
    for (let row = 0; row < isSampled.length; row++)
      this.#bits[row * this.#bytesPerRow + (tree >> 3)] |= isSampled[row] << (tree & 7);
  }

  has(tree: number, row: number): boolean {
    return ((this.#bits[row * this.#bytesPerRow + (tree >> 3)] >> (tree & 7)) & 1) === 1;
  }
}

export interface OutOfBag {
  /** For each row of X, its prediction or its share of each class; NaN if no tree left it out, or it has no weight. */
  readonly outputs: Float64Array;
  /** R² or accuracy over the rows that have a prediction. Null where that is not defined. */
  readonly score: number | null;
  readonly uncoveredCount: number;
}

export function predictOutOfBag(problem: TreeProblem, trees: Trees, samples: Samples): OutOfBag {
  const { value, shares } = trees;
  const width = shares?.classCount ?? 1;
  const outputs = new Float64Array(problem.rows.rowCount * width);
  const sums = new Float64Array(width);
  let uncoveredCount = 0;
  forEachRowsLeaves(trees, problem.schema)(problem.rows, (leaves, row) => {
    let count = 0;
    sums.fill(0);
    for (let tree = 0; tree < leaves.length; tree++) {
      if (samples.has(tree, row)) continue;
      count++;
      const leafValue = value[leaves[tree]];
      if (!shares) sums[0] += leafValue;
      else
        for (let entry = shares.starts[leafValue]; entry < shares.starts[leafValue + 1]; entry++)
          sums[shares.classes[entry]] += shares.values[entry];
    }
    if (count === 0) uncoveredCount++;
    for (let output = 0; output < width; output++) outputs[row * width + output] = sums[output] / count;
  });

  const { targets, classes, repeats, rowNumbers, givenRowCount } = problem;
  const byGivenRow = new Float64Array(givenRowCount * width).fill(Number.NaN);
  for (let cell = 0; cell < outputs.length; cell++)
    byGivenRow[rowNumbers[Math.floor(cell / width)] * width + (cell % width)] = outputs[cell];
  return {
    outputs: byGivenRow,
    score: outOfBagScore(outputs, { targets, classes, weights: repeats }),
    uncoveredCount,
  };
}
