import { countOf } from "@ml/core/authoring";

/** How many rows have each label. */
export function countLabels(labels: Int32Array, clusterCount: number): readonly number[] {
  const sizes = new Array<number>(clusterCount).fill(0);
  for (let row = 0; row < labels.length; row++) sizes[labels[row]]++;
  return Object.freeze(sizes);
}

export function requireRowsFor(type: string, nClusters: number, rowCount: number): void {
  if (nClusters <= rowCount) return;
  throw new RangeError(`${type}: nClusters is ${nClusters}, and X has only ${countOf(rowCount, "row")}.`);
}
