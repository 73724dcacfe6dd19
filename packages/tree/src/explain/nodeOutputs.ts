import { countOf, requireMemory } from "@ml/core/authoring";
import { LEAF, type Trees } from "../format/trees.js";

/** What each node would give as a leaf: its mean, or its share of each class. */
export class NodeOutputs {
  readonly #width: number;
  readonly #outputs: Float64Array;

  constructor({ column, left, value, size, shares }: Trees) {
    const width = shares?.classCount ?? 1;
    requireMemory(8 * width * column.length, () => `Describing a tree of ${countOf(column.length, "node")}`);
    const outputs = new Float64Array(width * column.length);
    for (let node = column.length - 1; node >= 0; node--) {
      if (column[node] !== LEAF) {
        const child = left[node];
        const rightShare = size[child + 1] / (size[child] + size[child + 1]);
        for (let output = 0; output < width; output++) {
          const onLeft = outputs[child * width + output];
          const onRight = outputs[(child + 1) * width + output];
          outputs[node * width + output] = onLeft + rightShare * (onRight - onLeft);
        }
      } else if (shares) {
        for (let entry = shares.starts[value[node]]; entry < shares.starts[value[node] + 1]; entry++) {
          outputs[node * width + shares.classes[entry]] = shares.values[entry];
        }
      } else {
        outputs[node] = value[node];
      }
    }
    this.#width = width;
    this.#outputs = outputs;
  }

  at(node: number): Float64Array {
    return this.#outputs.subarray(node * this.#width, (node + 1) * this.#width);
  }

  /** The first class of greatest share. */
  likeliest(node: number): number {
    return this.at(node).reduce((best, share, code, shares) => (share > shares[best] ? code : best), 0);
  }
}
