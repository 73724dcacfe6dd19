// With many outputs, each thread grows whole trees alone, and waits for no other.
import { Records } from "@ml/core/kernels/span";
import { beginTree, planSplits } from "./frontier";
import { GrownTree } from "./nodes";
import { addToScores, splitRows } from "./rows";
import { searchNodes } from "./search";
import { measureGradients, startShard } from "./start";
import { Tree } from "./tree";

@unmanaged
class AloneJob {
  /** For each thread, with a single shard. */
  trees: Records<Tree>;
  /** For each task. */
  grown: Records<GrownTree>;
}

/** A task takes one tree through the steps that src/growing/together.ts shares among the threads. */
export function growAlone(job: AloneJob, task: i32, thread: i32): void {
  const tree = job.trees.at(thread);
  const frontier = tree.frontier;
  tree.grown = job.grown.at(task);
  for (let block = 0; block < tree.blockCount; block++) measureGradients(tree, block);
  beginTree(tree);
  startShard(tree, 0);
  do {
    for (let part = 0; part < frontier.builtCount * tree.groupCount; part++) searchNodes(tree, part, thread);
    planSplits(tree);
    for (let part = 0; part < frontier.dividingCount; part++) splitRows(tree, part);
  } while (frontier.dividingCount > 0);
  addToScores(tree, 0, thread);
}
