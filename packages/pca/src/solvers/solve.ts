// Chooses a solver by the shape of the problem.
import { countOf, type DesignRows, requireMemory } from "@ml/core/authoring";
import { krylovBlockSize } from "@ml/core/linalg";
import { isShare, type PcaOptions, type PcaSolver } from "../options.js";
import { solveByCovariance } from "./covariance.js";
import { mostComponents, type Problem, type Solution } from "./problem.js";
import { tryRoughCovariance } from "./roughCovariance.js";
import { solveAtRandom, solveInFull } from "./singular.js";

/** Components that stand clear of the noise take fewer steps than this, and those within it take more. */
const USUAL_STEPS = 16;
/** How many squares of the smaller side an exact solver holds: the matrix, its copies, its rotations and its vectors. */
const SQUARES_HELD = 10;

const exactSolver = ({ rowCount, design }: DesignRows): PcaSolver =>
  rowCount > design.width ? "covarianceEigh" : "full";

/**
 * How many randomized steps take as long as the exact solver. For sides m ≤ M, that solver costs m²M for
 * its products and about 4m³ for its eigenvalues; a step costs about 6mM for each vector of its block.
 */
function stepsOfExactSolver(rows: DesignRows, count: number): number {
  const shorter = mostComponents(rows);
  const longer = Math.max(rows.rowCount, rows.design.width);
  return Math.floor((shorter * (1 + (4 * shorter) / longer)) / (6 * krylovBlockSize(count)));
}

function firstSolver(rows: DesignRows, { svdSolver, nComponents }: PcaOptions): PcaSolver {
  if (svdSolver !== "auto") return svdSolver;
  const paysToIterate =
    nComponents !== null && !isShare(nComponents) && stepsOfExactSolver(rows, nComponents) >= USUAL_STEPS;
  return paysToIterate ? "randomized" : exactSolver(rows);
}

export function requireSolverMemory(
  rows: DesignRows,
  options: PcaOptions,
  solver = firstSolver(rows, options),
): void {
  const {
    rowCount,
    design: { width },
  } = rows;
  const shorter = mostComponents(rows);
  const count = isShare(options.nComponents) ? 1 : (options.nComponents ?? shorter);
  const basis = Math.min(shorter, options.maxIter * krylovBlockSize(count));
  const cells = {
    covarianceEigh: SQUARES_HELD * width ** 2,
    full: 2 * rowCount * width + SQUARES_HELD * shorter ** 2,
    randomized: rowCount * width + basis * shorter + SQUARES_HELD * basis ** 2,
  }[solver];
  // The components are of no use without room for their scores.
  requireMemory(
    8 * (cells + count * (rowCount + 2 * width)),
    () => `PCA of ${countOf(rowCount, "row")} and ${countOf(width, "column")}`,
  );
}

export function solve(problem: Problem): Solution {
  const { rows, options } = problem;
  let solver = firstSolver(rows, options);
  if (solver === "randomized") {
    if (options.svdSolver === solver) return solveAtRandom(problem, options.maxIter);
    const patience = stepsOfExactSolver(rows, options.nComponents as number);
    const solution = solveAtRandom(problem, Math.min(options.maxIter, patience));
    if (solution.converged) return solution;
    solver = exactSolver(rows);
    requireSolverMemory(rows, options, solver);
  }
  if (solver === "full") return solveInFull(problem);
  return (options.svdSolver === "auto" && tryRoughCovariance(problem)) || solveByCovariance(problem);
}
