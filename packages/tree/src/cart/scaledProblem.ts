// Targets and weights in the kernel's units. They are scaled by powers of two, which is exact, so that no square overflows.
import { extent, powerOfTwoBelow } from "@ml/core/authoring";
import { ENTROPY, GINI, VARIANCE } from "../generated/cart.js";
import type { TreeProblem } from "./problem.js";

export interface ScaledProblem {
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  /** How many rows each counts as, unless all count as 1. */
  readonly counts: Float64Array | undefined;
  readonly classCount: number;
  readonly criterion: number;
  /** What 1 stands for in the kernel's targets, weights and impurities. */
  readonly targetUnit: number;
  readonly weightUnit: number;
  readonly impurityUnit: number;
}

function kernelCriterion(
  { criterion, classes }: TreeProblem,
  targetUnit: number,
): { criterion: number; impurityUnit: number } {
  if (criterion === "entropy") return { criterion: ENTROPY, impurityUnit: Math.LOG2E };
  if (criterion !== "gini") return { criterion: VARIANCE, impurityUnit: targetUnit * targetUnit };
  return classes?.length === 2
    ? { criterion: VARIANCE, impurityUnit: 2 }
    : { criterion: GINI, impurityUnit: 1 };
}

export function scaleProblem(problem: TreeProblem, isBootstrapped: boolean): ScaledProblem {
  const { classes, targets } = problem;
  // A bootstrap uses the weights as the chances of being drawn. Pure leaves would otherwise cancel them.
  const weights = isBootstrapped ? problem.weights.map(() => 1) : problem.weights;
  const repeats = isBootstrapped ? undefined : problem.repeats;
  const { min, max } = extent(targets);
  const targetUnit = classes ? 1 : powerOfTwoBelow(Math.max(-min, max));
  const weightUnit = powerOfTwoBelow(extent(weights).max);
  return {
    targets: targets.map((target) => target / targetUnit),
    weights: weights.map((weight) => Math.max(1e-100, weight / weightUnit)),
    counts: repeats?.map((weight) => Math.min(2 ** 30, Math.max(1, Math.round(weight)))),
    classCount: classes?.length ?? 0,
    ...{ targetUnit, weightUnit },
    ...kernelCriterion(problem, targetUnit),
  };
}
