// Writes a grown tree level by level, in the flat format.
import { weighClasses } from "./impurity";
import { CartNode, Grower } from "./job";

/** The number of the leaf's mixture of classes. */
function writeMixture(grower: Grower, leaf: CartNode): f64 {
  const output = grower.output;
  weighClasses(grower, leaf);
  if (grower.presentCount === 1) return <f64>grower.presentClasses[0];
  let end = output.mixtureCount === 0 ? 0 : output.shareEnds[output.mixtureCount - 1];
  for (let index = 0; index < grower.presentCount; index++, end++) {
    const code = grower.presentClasses[index];
    output.shareClasses[end] = code;
    output.shareValues[end] = grower.classTotals[code] / leaf.weight;
  }
  output.shareEnds[output.mixtureCount] = end;
  return <f64>(grower.job.classCount + output.mixtureCount++);
}

function drawTarget(grower: Grower, leaf: CartNode): f64 {
  let remaining = grower.random() * leaf.weight;
  let place = leaf.start;
  for (; place < leaf.end - 1; place++) {
    remaining -= grower.weightOf(grower.rows[place]);
    if (remaining < 0) break;
  }
  return grower.job.targets[grower.rows[place]];
}

export function writeTree(grower: Grower): void {
  const output = grower.output;
  const queue = grower.waiting;
  output.mixtureCount = 0;
  output.gains.clear(grower.job.columns.columnCount);
  queue[0] = 0;
  for (let place = 0, end = 1; place < end; place++) {
    const node = grower.nodes.at(queue[place]);
    const isLeaf = node.left === 0;
    output.column[place] = isLeaf ? -1 : node.column;
    output.left[place] = isLeaf ? 0 : end;
    output.threshold[place] = isLeaf ? 0 : node.threshold;
    output.missingGoesRight[place] = u8(!isLeaf && node.missingGoesRight);
    output.size[place] = node.weight;
    output.value[place] = !isLeaf ? 0 : grower.job.classCount > 0 ? writeMixture(grower, node) : node.mean;
    if (output.draws) output.draws[place] = isLeaf ? drawTarget(grower, node) : 0;
    if (output.count) {
      output.count[place] = node.count;
      output.risk[place] = node.risk;
    }
    if (isLeaf) continue;
    output.gains[node.column] += node.gain;
    queue[end++] = node.left;
    queue[end++] = node.left + 1;
  }
  output.nodeCount = grower.nodeCount;
}
