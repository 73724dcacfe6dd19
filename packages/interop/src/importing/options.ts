import type { Label } from "@ml/core";
import { countOf, isMissing, isPlainObject, option, type Rules } from "@ml/core/authoring";
import { Refusal } from "./foreignModel.js";

export interface ImportOptions {
  /** How many rounds to use. The default, "best", is up to the best one if the file names it, and otherwise all. */
  iterations: number | "best" | "all";
  /** The labels of the classes 0, 1, …. The files do not keep them. */
  classes: readonly Label[] | null;
  /** Names for the columns, in place of the file's. */
  featureNames: readonly string[] | null;
  /**
   * What the codes 0, 1, … of each category stand for, by the name of its column, in place of what the
   * file says. With `{}`, every category takes its codes.
   */
  categories: Readonly<Record<string, readonly Label[]>> | null;
}

export function areDistinctLabels(list: unknown): list is Label[] {
  const isLabel = (item: unknown) => ["string", "boolean"].includes(typeof item) || Number.isFinite(item);
  return Array.isArray(list) && list.every(isLabel) && new Set(list).size === list.length;
}

export function importRules(): Rules<ImportOptions> {
  const areClasses = (list: unknown) => areDistinctLabels(list) && !list.some(isMissing);
  const areNames = (list: unknown) =>
    areDistinctLabels(list) && list.every((name) => typeof name === "string");
  const areLevels = (lists: unknown) => isPlainObject(lists) && Object.values(lists).every(areDistinctLabels);
  return {
    iterations: option.or("best", option.or("all", option.integer(1, { min: 1 }))),
    classes: option.or(null, option.custom<readonly Label[]>([], "a list of distinct labels", areClasses)),
    featureNames: option.or(null, option.custom<readonly string[]>([], "a list of distinct names", areNames)),
    categories: option.or(
      null,
      option.custom({}, "an object from column names to lists of distinct levels", areLevels),
    ),
  };
}

export function roundsToUse({ iterations }: ImportOptions, all: number, best = all): number {
  if (typeof iterations === "string") return iterations === "all" ? all : best;
  if (iterations <= all) return iterations;
  throw new Refusal(`iterations is ${iterations}, and the model has ${countOf(all, "round")}.`);
}
