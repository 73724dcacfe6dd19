// What all ways of resampling share.
import type { Features, Target } from "@ml/core";
import {
  countOf,
  type Rules,
  readClasses,
  readNumbers,
  readVector,
  requireMemory,
  resolveOptions,
} from "@ml/core/authoring";
import { guessTask } from "../guessTask.js";
import { countRows } from "./takeRows.js";

/** One resample, as row numbers in X. */
export interface Fold {
  readonly trainRows: Int32Array;
  readonly testRows: Int32Array;
}

/** A fold in brief: without `trainRows`, it trains on every other row. Leaving one out then takes n numbers, not n². */
export interface FoldPlan<Rows = Int32Array> {
  readonly trainRows?: Rows;
  readonly testRows: Rows;
}

/** What a splitter may know of the rows. */
export interface RowLayout {
  readonly rowCount: number;
  /** Each row's class, from 0, if y holds classes. */
  readonly classCodes?: ArrayLike<number>;
  /** y, if it holds a quantity. */
  readonly quantities?: Float64Array;
  /** Each row's group, from 0. */
  readonly groups?: Int32Array;
}

/** A way of resampling. It has no state: the same rows always give the same folds. */
export interface Splitter {
  readonly type: string;
  plan(layout: RowLayout): FoldPlan[];
  /** The folds, for a loop of your own. `guessTask` decides whether y holds classes. */
  split(X: Features | Target, y?: Target, groups?: Target): Fold[];
}

export function otherRows(rows: Int32Array, rowCount: number): Int32Array {
  const isTaken = new Uint8Array(rowCount);
  let otherCount = rowCount;
  for (let place = 0; place < rows.length; place++) {
    otherCount -= 1 - isTaken[rows[place]];
    isTaken[rows[place]] = 1;
  }
  const others = new Int32Array(otherCount);
  // A taken row is written over, which avoids a branch that the processor could not predict.
  for (let row = 0, place = 0; place < otherCount; row++) {
    others[place] = row;
    place += 1 - isTaken[row];
  }
  return others;
}

export function trainRowsOf({ trainRows, testRows }: FoldPlan, rowCount: number): Int32Array {
  return trainRows ?? otherRows(testRows, rowCount);
}

/** The places that hold each code, for the codes from 0 up to the largest. */
export function placesByCode(codes: ArrayLike<number>): Int32Array[] {
  const counts: number[] = [];
  for (let place = 0; place < codes.length; place++) {
    while (counts.length <= codes[place]) counts.push(0);
    counts[codes[place]]++;
  }
  const places = counts.map((count) => new Int32Array(count));
  for (let place = codes.length - 1; place >= 0; place--)
    places[codes[place]][--counts[codes[place]]] = place;
  return places;
}

/** The folds that hold out each part of a partition in turn. */
export function holdOutEach(partOfRow: Int32Array): FoldPlan[] {
  return placesByCode(partOfRow).map((testRows) => ({ testRows }));
}

export function readGroups(groups: Target | undefined, rowCount: number): Int32Array | undefined {
  return groups === undefined ? undefined : readClasses(groups, "groups", rowCount).codes;
}

function readLayout(X: unknown, y: Target | undefined, groups: Target | undefined): RowLayout {
  const rowCount = countRows(X);
  const layout = { rowCount, groups: readGroups(groups, rowCount) };
  if (y === undefined) return layout;
  readVector(y, "y", rowCount);
  return guessTask(y).task === "classification"
    ? { ...layout, classCodes: readClasses(y, "y").codes }
    : { ...layout, quantities: readNumbers(y as Target<number>, "y") };
}

export interface SplitterDefinition<Settings> {
  readonly type: string;
  readonly rules: Rules<Settings>;
  /** Whether it keeps each group on one side. The others refuse groups, which they would leak. */
  readonly usesGroups?: boolean;
  plan(layout: RowLayout, settings: Settings): FoldPlan[];
}

export function createSplitter<Settings>(
  definition: SplitterDefinition<Settings>,
  options: unknown,
): Splitter {
  const { type, rules, usesGroups = false } = definition;
  const settings = resolveOptions(type, rules, options);

  function plan(layout: RowLayout): FoldPlan[] {
    if (usesGroups && !layout.groups) throw new TypeError(`${type} needs groups: a label for each row.`);
    if (!usesGroups && layout.groups) {
      throw new TypeError(`${type} would put rows of one group on both sides. With groups, use groupKFold.`);
    }
    if (layout.rowCount < 2) throw new RangeError(`${type} cannot split ${countOf(layout.rowCount, "row")}.`);
    return definition.plan(layout, settings);
  }

  function split(X: unknown, y?: Target, groups?: Target): Fold[] {
    const layout = readLayout(X, y, groups);
    const plans = plan(layout);
    requireFoldMemory(plans.length, layout.rowCount);
    return plans.map((fold) => ({ trainRows: trainRowsOf(fold, layout.rowCount), testRows: fold.testRows }));
  }

  return Object.freeze({ type, plan, split });
}

export function requireFoldMemory(listCount: number, rowCount: number): void {
  requireMemory(
    listCount * (4 * rowCount + 200),
    () => `Resampling ${countOf(rowCount, "row")} ${countOf(listCount, "time")}`,
  );
}

/** The folds of `repeats` calls of `draw`, in order. */
export function repeated(repeats: number, rowCount: number, draw: () => FoldPlan | FoldPlan[]): FoldPlan[] {
  requireFoldMemory(repeats, rowCount);
  return Array.from({ length: repeats }, draw).flat();
}

export function requireEnough(type: string, folds: number, count: number, noun: string): void {
  if (count < folds)
    throw new RangeError(`${type}: cannot make ${folds} folds from ${countOf(count, noun)}.`);
}
