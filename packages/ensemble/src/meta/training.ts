// Fitting one member, whatever its learner, and reporting on many.
import type { Classifier, FitOptions, Label, Matrix, Random, Regressor } from "@ml/core";
import {
  countOf,
  type FitRegressor,
  gather,
  isPlainObject,
  requireHeap,
  requireMemory,
} from "@ml/core/authoring";
import { type Member, type MemberModel, submatrix } from "./members.js";
import { soleClassModel } from "./soleClass.js";

export type MemberLearner = Classifier | Regressor;

/** The arguments of `fit`, read and checked. */
export interface Problem extends Pick<FitOptions, "onProgress" | "signal"> {
  /** What errors call the ensemble. */
  readonly type: string;
  readonly matrix: Matrix;
  /** Undefined for regression. */
  readonly classes: readonly Label[] | undefined;
  /** y, or each row's index into `classes`. */
  readonly targets: Float64Array;
  readonly weights: Float64Array | undefined;
}

/** What one member is fitted on. Undefined rows or columns mean all. */
export interface Sample {
  readonly rows?: Int32Array;
  readonly columns?: readonly number[];
  /** One for each row of the sample. */
  readonly weights?: Float64Array;
}

/** Changes an option wherever the learner has it: as its own, or as that of a pipeline's step. */
function changeOption(
  learner: MemberLearner,
  name: string,
  change: (value: unknown) => unknown,
): MemberLearner {
  const entries = Object.entries(learner.options).filter(([key]) => key === name || key.endsWith(`.${name}`));
  if (entries.length === 0) return learner;
  return learner.with(Object.fromEntries(entries.map(([key, value]) => [key, change(value)])));
}

export function reseeded(learner: MemberLearner, random: Random): MemberLearner {
  return changeOption(learner, "seed", () => random.integer(2 ** 31));
}

/** Trees that all prefer the first of equally good columns make the same mistakes, which a mean cannot cancel. */
export function withRandomTies(learner: MemberLearner): MemberLearner {
  return changeOption(learner, "randomTies", () => true);
}

/** A learner refuses a weight for a class that it is not given. */
function withoutClassWeights(learner: MemberLearner, absent: readonly Label[]): MemberLearner {
  if (absent.length === 0) return learner;
  const names = new Set(absent.map(String));
  return changeOption(learner, "classWeight", (weights) =>
    isPlainObject(weights)
      ? Object.fromEntries(Object.entries(weights).filter(([name]) => !names.has(name)))
      : weights,
  );
}

export function fitMember(
  learner: MemberLearner,
  problem: Problem,
  { rows, columns, weights }: Sample,
): Member {
  const { classes, signal } = problem;
  const X = submatrix(problem.matrix, rows, columns);
  const targets = rows ? gather(problem.targets, rows) : problem.targets;
  const options = { signal, ...(weights && { weights }) };
  if (!classes) return { columns, model: (learner.fit as FitRegressor<MemberModel>)(X, targets, options) };

  const labels = new Array<Label>(targets.length);
  const isPresent = new Uint8Array(classes.length);
  for (let row = 0; row < targets.length; row++) {
    labels[row] = classes[targets[row]];
    isPresent[targets[row]] = 1;
  }
  const absent = classes.filter((_, code) => !isPresent[code]);
  if (absent.length === classes.length - 1) return { columns, model: soleClassModel(X.schema, labels[0]) };
  return { columns, model: (withoutClassWeights(learner, absent) as Classifier).fit(X, labels, options) };
}

/** The result of some work on a member, or its error. Cancelling is no failure of the member, and still throws. */
export function attempt<Result>({ signal }: Problem, work: () => Result): Result | Error {
  try {
    return work();
  } catch (error) {
    signal?.throwIfAborted();
    return error instanceof Error ? error : new Error(String(error));
  }
}

/**
 * For when no member could be fitted. An error from a sample counts the sample's rows, so if the
 * learner also refuses the whole of X, that error is the one to show.
 */
export function throwCause(learner: MemberLearner, problem: Problem, sampleError: Error): never {
  fitMember(learner, problem, {});
  throw sampleError;
}

const MOST_MEMBER_WARNINGS = 5;

/** The warnings of members of one learner, each given once. */
export function pooledWarnings(members: readonly Member[]): string[] {
  const counts = new Map<string, number>();
  for (const { model } of members)
    for (const warning of new Set(model.warnings)) counts.set(warning, (counts.get(warning) ?? 0) + 1);
  const warnings = [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([warning, count]) => `${count} of ${countOf(members.length, "member")}: ${warning}`);
  const more = warnings.splice(MOST_MEMBER_WARNINGS).length;
  return more > 0 ? [...warnings, `The members have ${countOf(more, "other warning")}.`] : warnings;
}

/** The objects and closures of even the smallest model. */
const LEAST_BYTES_PER_MEMBER = 6000;

export function requireRoomForMembers(count: number): void {
  const ensemble = `An ensemble of ${countOf(count, "member")}`;
  requireMemory(LEAST_BYTES_PER_MEMBER * count, () => ensemble);
  requireHeap(LEAST_BYTES_PER_MEMBER * count, ensemble);
}
