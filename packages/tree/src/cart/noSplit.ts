import { countOf, extent } from "@ml/core/authoring";
import type { TreeOptions } from "./options.js";
import type { TreeProblem } from "./problem.js";

/** Why the trees have no split. `rows` is how many each had, and `pooled` names the columns that lost their rare levels. */
export function explainNoSplit(
  options: TreeOptions,
  { weights }: TreeProblem,
  rows: { count: number; areSampled: boolean },
  pooled: readonly string[],
): string {
  const { minSamplesSplit, minSamplesLeaf, minImpurityDecrease } = options;
  const among = `with ${countOf(rows.count, "row")}${rows.areSampled ? " drawn for each tree (see maxSamples)" : ""}`;
  const { min, max } = extent(weights);
  const causes = [
    minSamplesSplit > 2 && `minSamplesSplit is ${minSamplesSplit}, ${among}`,
    minSamplesLeaf > 1 && `minSamplesLeaf is ${minSamplesLeaf}, ${among}`,
    minImpurityDecrease > 0 && `minImpurityDecrease is ${minImpurityDecrease}`,
    pooled.length > 0 && `the levels of ${pooled.join(" and ")} are too rare to learn from`,
    max > 1e6 * min && "some rows have nearly all the weight",
    rows.count < 2 && `there is nothing to divide, ${among}`,
  ];
  const sure = rows.count < minSamplesSplit ? causes[0] : rows.count < 2 * minSamplesLeaf && causes[1];
  const cause =
    sure || causes.filter(Boolean).join(", and ") || "the targets are all equal, or no column varies";
  return `No split was made, so the model predicts a constant: ${cause}.`;
}
