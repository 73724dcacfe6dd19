// The log odds of each pair's machine, fitted to decision values of rows that it has not seen.
import { withArena } from "@ml/core/authoring";
import { defer, type ScoredRows } from "../shared/calibration.js";
import { type DualSetting, type SolvedDual, solveDuals } from "./dualSolver.js";
import { heldOutDecisions, PROBE_TOLERANCE, type Probe, planProbes, signOf } from "./heldOut.js";
import { fitSigmoid, type Sigmoid } from "./sigmoid.js";

const FEWEST_PROBES = 40;

export interface SolvedPairs {
  readonly duals: readonly SolvedDual[];
  readonly classCount: number;
  /** Of each row, with that of its class. */
  readonly weights: Float64Array;
}

function heldOutRows(weightOfRow: Float64Array, dual: SolvedDual, probes: readonly Probe[]): ScoredRows {
  const codes = new Uint8Array(dual.size);
  const weights = new Float64Array(dual.size);
  for (let variable = 0; variable < dual.size; variable++) {
    codes[variable] = Number(signOf(dual.upper, variable) > 0);
    weights[variable] = weightOfRow[dual.rows[variable]];
  }
  return { classCount: 2, scores: heldOutDecisions(dual, probes), codes, weights };
}

export function fitSigmoids(pairs: SolvedPairs, setting: DualSetting, onTurn: () => void): Sigmoid[] {
  const { duals, classCount, weights } = pairs;
  return withArena((arena) => {
    // With many classes, each probability draws on many machines, and their errors average out.
    const probes = duals.map((dual) => planProbes(arena, dual, FEWEST_PROBES / (classCount - 1)));
    solveDuals(
      { ...setting, tolerance: PROBE_TOLERANCE, shrinking: false },
      probes.flat().map(({ dual }) => dual),
      onTurn,
    );
    return duals.map((dual, index) => fitSigmoid(heldOutRows(weights, dual, probes[index])));
  });
}

/** All that `fitSigmoids` needs, with nothing that would keep the arena alive. */
interface Kept {
  readonly pairs: SolvedPairs;
  readonly setting: Omit<DualSetting, "cells">;
  readonly cells: Float64Array;
}

function fitKept({ pairs, setting, cells }: Kept): Sigmoid[] {
  return withArena((arena) =>
    fitSigmoids(pairs, { ...setting, cells: arena.copy(Float64Array, cells) }, () => {}),
  );
}

/** The same sigmoids, fitted when they are first wanted. Until then it holds a copy of the scaled rows. */
export function deferSigmoids(pairs: SolvedPairs, { cells, ...setting }: DualSetting): () => Sigmoid[] {
  return defer(fitKept, { pairs, setting, cells: cells.view.slice() });
}
