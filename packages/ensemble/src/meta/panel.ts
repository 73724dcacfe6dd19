// The list of different learners that voting and stacking take.
import type { Model, SavedModel } from "@ml/core";
import { describeValue, isPlainObject, option, parseSaved, type Rule } from "@ml/core/authoring";
import * as v from "valibot";
import {
  describeLearner,
  type EnsembleModel,
  isLearner,
  type LearnerFor,
  type SupervisedTask,
} from "./defineEnsemble.js";
import type { Ensemble, Member } from "./members.js";
import type { MemberLearner, Problem } from "./training.js";

/** Learners in a list, where they go by their type, or in an object that names them. */
export type Panel<Estimator> = readonly Estimator[] | Readonly<Record<string, Estimator>>;

export interface PanelModel<Estimator extends Model> extends EnsembleModel<Estimator> {
  /** The name of each of `estimators`. */
  readonly estimatorNames: readonly string[];
}

export interface Entrant {
  readonly name: string;
  readonly learner: MemberLearner;
}

export function panelRule<Kind extends SupervisedTask>(task: Kind): Rule<Panel<LearnerFor<Kind>>> {
  return option.custom<Panel<LearnerFor<Kind>>>(
    [],
    `a list or an object of learners, each ${describeLearner(task)}`,
    (value) =>
      (Array.isArray(value) || isPlainObject(value)) &&
      (Array.isArray(value) ? [...value] : Object.values(value)).every((item) => isLearner(task, item)),
  );
}

export function entrantsOf(panel: Panel<MemberLearner>): Entrant[] {
  const entries = Object.entries(panel);
  if (!Array.isArray(panel)) return entries.map(([name, learner]) => ({ name, learner }));
  return entries.map(([place, learner]) => {
    const isUnique = entries.filter(([, other]) => other.type === learner.type).length === 1;
    return { name: isUnique ? learner.type : `${learner.type}${place}`, learner };
  });
}

export function requireEntrants(type: string, task: SupervisedTask, panel: Panel<MemberLearner>): void {
  if (Object.keys(panel).length === 0)
    throw new TypeError(
      `${type}: estimators is required, with at least one learner: ${describeLearner(task)}.`,
    );
}

export const allTakeWeights = (learners: readonly MemberLearner[]): boolean =>
  learners.every((learner) => learner.takesWeights);

/** Makes an ensemble of the entrants that were fitted, and reports the others. If none was, it throws the first error. */
export function seatEntrants<Seat extends { readonly member: Member }>(
  { matrix, classes }: Problem,
  entrants: readonly Entrant[],
  results: readonly (Seat | Error)[],
): { ensemble: Ensemble; names: string[]; seats: Seat[] } {
  const seats: Seat[] = [];
  const names: string[] = [];
  const warnings: string[] = [];
  for (const [place, result] of results.entries()) {
    const { name } = entrants[place];
    if (result instanceof Error) {
      warnings.push(
        `The member ${describeValue(name)} failed, and the model goes without it. ${result.message}`,
      );
      continue;
    }
    seats.push(result);
    names.push(name);
    for (const warning of result.member.model.warnings) warnings.push(`${name}: ${warning}`);
  }
  if (seats.length === 0) throw results[0];
  const members = seats.map(({ member }) => member);
  return { ensemble: { schema: matrix.schema, classes, members, warnings }, names, seats };
}

export function loadNames({ members }: Ensemble, saved: SavedModel): string[] {
  return parseSaved(saved, { estimatorNames: v.pipe(v.array(v.string()), v.length(members.length)) })
    .estimatorNames;
}
