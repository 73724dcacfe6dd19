// Keeps the nodes' values within the limits that monotone constraints set.
import { Node } from "./nodes";
import { Tree } from "./tree";

/**
 * Passes a node's limits to its children. A monotone split also parts them at the middle of the two
 * values, so that nothing below one side can cross anything below the other.
 */
export function passLimitsDown(tree: Tree, parent: Node): void {
  const direction = tree.features.at(parent.split.feature).direction;
  const left = tree.grown.childOf(parent, 0);
  const right = tree.grown.childOf(parent, 1);
  const middle = parent.bounded((left.value + right.value) / 2);
  left.lowest = direction < 0 ? middle : parent.lowest;
  left.highest = direction > 0 ? middle : parent.highest;
  right.lowest = direction > 0 ? middle : parent.lowest;
  right.highest = direction < 0 ? middle : parent.highest;
}

/** Once the leaves have new values: gives the other nodes their means, and brings all within their limits. */
export function settleValues(tree: Tree): void {
  const grown = tree.grown;
  for (let id = grown.nodeCount - 1; id >= 0; id--) {
    const node = grown.nodes.at(id);
    if (!node.left) continue;
    const left = grown.childOf(node, 0);
    const right = grown.childOf(node, 1);
    node.value = (left.count * left.value + right.count * right.value) / node.count;
  }
  for (let id = 0; id < grown.nodeCount; id++) {
    const node = grown.nodes.at(id);
    node.value = node.bounded(node.value);
    if (node.left) passLimitsDown(tree, node);
  }
}
