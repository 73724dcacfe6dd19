import type { Schema } from "@ml/core";
import type { Arena, Kernel, Struct } from "@ml/core/authoring";
import type { Trees } from "../format/trees.js";
import { type Batch, LANES } from "../generated/predict.js";

/** Trees whose leaves are to be added up. Tree `t` adds to output `t % outputCount`. */
export interface TreeSum {
  readonly trees: Trees;
  readonly schema: Schema;
  readonly outputCount: number;
  /**
   * Set for whole trees, which are few or deep. With "leaves", each row's outputs are the nodes that it
   * reaches. With "values", they are the sum of the leaves' values, or of their mixtures of classes.
   */
  readonly descent?: "values" | "leaves";
}

/** A sum's trees in the arena, in the form that one of the kernels takes. */
export interface UploadedTrees {
  /** Allocates scratch space, and gives the function that fills in the batch's sums. */
  prepare(batch: Batch): (meanwhile?: () => void) => void;
}

/** The function that runs a kernel on whatever rows the batch holds at the time. */
export function batchRunner<Job extends Struct>(
  arena: Arena,
  kernel: Kernel<Job>,
  job: Job,
  batch: Batch,
  nanosecondsPerRow: number,
): (meanwhile?: () => void) => void {
  const { rowsPerTask } = batch;
  return (meanwhile) => {
    const { rowCount } = batch;
    arena.run(kernel, job, {
      tasks: Math.ceil(rowCount / rowsPerTask),
      nanoseconds: rowCount * nanosecondsPerRow,
      meanwhile,
    });
  };
}

/**
 * The tree in each lane of each group, or -1 in a spare lane. A group's trees add to the same output,
 * and the groups take the outputs in turn.
 */
export function treesByLane({ trees, outputCount }: TreeSum): Int32Array {
  const treeCount = trees.roots.length;
  const groupCount = Math.ceil(treeCount / outputCount / LANES) * outputCount;
  return Int32Array.from({ length: groupCount * LANES }, (_, place) => {
    const group = Math.floor(place / LANES);
    const round = Math.floor(group / outputCount) * LANES + (place % LANES);
    const tree = round * outputCount + (group % outputCount);
    return tree < treeCount ? tree : -1;
  });
}
