import type { Cell, ColumnInfo, Features, Label, Matrix } from "@ml/core";
import {
  countOf,
  describeValue,
  extent,
  isFreeText,
  isPlainObject,
  listValues,
  moments,
  option,
  printingRows,
  readWeights,
  requireMemory,
  selectQuantile,
} from "@ml/core/authoring";
import { readOptions } from "../evaluation/options.js";
import type { PredictorModel } from "../scoring/outputs.js";
import {
  type ColumnKey,
  fillColumn,
  findModelColumn,
  type InspectionOptions,
  inspectionRules,
  readProbeRows,
  requireFittedPredictor,
  stepCounter,
} from "./probe.js";

/** The options of `partialDependence`. */
export interface PartialDependenceOptions extends InspectionOptions {
  /** The most values to try of a column of numbers. Default 100 for one column, and 20 for each of two. */
  readonly gridResolution?: number;
  /** The quantiles between which they are spread evenly. Default [0.05, 0.95]. */
  readonly percentiles?: readonly [low: number, high: number];
  /** Values of your own to try, by the column's name. */
  readonly customValues?: Readonly<Record<string, readonly Cell[]>>;
  /** Also give each row's own prediction: the individual conditional expectation. Default false. */
  readonly individual?: boolean;
}

/** A row of `partialDependence`. */
export interface DependenceRow {
  readonly value: Label | Date;
  /** Of the second column, if there are two. */
  readonly secondValue?: Label | Date;
  readonly class?: Label;
  /** The mean prediction, or the mean probability of `class`. */
  readonly average: number;
  /** One for each row of X. */
  readonly individual?: Float64Array;
}

type Settings = PartialDependenceOptions & Required<Omit<PartialDependenceOptions, keyof InspectionOptions>>;

const OWNER = "partialDependence";

function readSettings(given: unknown, columnCount: number): Settings {
  const isRange = (value: unknown) =>
    Array.isArray(value) &&
    value.length === 2 &&
    value.every(Number.isFinite) &&
    value[0] >= 0 &&
    value[0] < value[1] &&
    value[1] <= 1;
  const hasLists = (value: unknown) =>
    isPlainObject(value) && Object.values(value).every((list) => Array.isArray(list) && list.length > 0);
  return readOptions<Settings>(
    OWNER,
    {
      ...inspectionRules(),
      gridResolution: option.integer(columnCount === 1 ? 100 : 20, { min: 2 }),
      percentiles: option.custom([0.05, 0.95], "two shares from 0 to 1, the lower first", isRange),
      customValues: option.custom({}, "an object from columns' names to lists of values", hasLists),
      individual: option.boolean(false),
    },
    given,
  );
}

function encode({ name, type, levels }: ColumnInfo, value: Cell): number {
  const isDate = type === "date" && value instanceof Date;
  const code = type === "category" ? levels.indexOf(value as Label) : isDate ? value.getTime() : value;
  if (Number.isFinite(code) && (type !== "category" || code !== -1)) return code as number;
  const expected = type === "category" ? `one of ${listValues(levels)}` : `a ${type}`;
  throw new RangeError(
    `${OWNER}: a value of ${describeValue(name)} must be ${expected}; got ${describeValue(value)}.`,
  );
}

function decode({ type, levels }: ColumnInfo, code: number): Label | Date {
  if (type === "category") return levels[code];
  return type === "date" ? new Date(code) : code;
}

/** Every level of a category; the distinct numbers, if they are few; or else even steps that leave out the tails. */
function gridFor(
  rows: Matrix,
  column: number,
  weights: Float64Array | undefined,
  settings: Settings,
): number[] {
  const { gridResolution, percentiles, customValues } = settings;
  const info = rows.schema.columns[column];
  if (Object.hasOwn(customValues, info.name))
    return customValues[info.name].map((value) => encode(info, value));
  if (info.type === "category") return [...info.levels.keys()];

  const all = rows.column(column);
  const counts = (_: number, row: number) => !Number.isNaN(all[row]) && weights?.[row] !== 0;
  const [values, valueWeights] = [all.filter(counts), weights?.filter(counts)];
  if (values.length === 0)
    throw new RangeError(`${OWNER}: column ${describeValue(info.name)} has no values.`);
  const distinct = new Set<number>();
  for (let row = 0; row < values.length && distinct.size <= gridResolution; row++) distinct.add(values[row]);
  if (distinct.size <= gridResolution) return [...distinct].sort((a, b) => a - b);

  let [low, high] = percentiles.map((level) => selectQuantile(values, level, valueWeights));
  // A column that is nearly all one value has everything of interest in its tails.
  if (low === high) ({ min: low, max: high } = extent(values));
  const shares = Array.from({ length: gridResolution }, (_, step) => step / (gridResolution - 1));
  return shares.map((share) => low * (1 - share) + high * share);
}

/** The prediction, or else each class's probability. Of two classes, the second says it all. */
function responses(model: PredictorModel, rows: Matrix): { class?: Label; individual: Float64Array }[] {
  if (model.task === "regression") return [{ individual: model.predict(rows) }];
  const probabilities = model.predictProba(rows);
  const all = model.classes.map((label, code) => ({ class: label, individual: probabilities.column(code) }));
  return all.length === 2 ? all.slice(1) : all;
}

/**
 * The mean prediction over X when one column, or a pair, is set to each of a range of values (Friedman, 2001).
 * If the column is tied to others, this asks the model about rows that could not occur.
 */
export function partialDependence(
  model: PredictorModel,
  X: Features,
  columns: ColumnKey | readonly [ColumnKey] | readonly [ColumnKey, ColumnKey],
  options?: PartialDependenceOptions,
): DependenceRow[] {
  requireFittedPredictor(OWNER, model);
  const places = [columns].flat().map((key) => findModelColumn(OWNER, model.schema, key));
  if (places.length < 1 || places.length > 2 || places[0] === places[1])
    throw new TypeError(`${OWNER} takes one column, or two different ones.`);
  const infos = places.map((place) => model.schema.columns[place]);
  const text = infos.find(isFreeText);
  if (text)
    throw new TypeError(`${OWNER}: column ${describeValue(text.name)} is free text, which has no range.`);
  const settings = readSettings(options, places.length);
  const stray = Object.keys(settings.customValues).find((key) => !infos.some(({ name }) => name === key));
  if (stray !== undefined)
    throw new RangeError(`${OWNER}: customValues has ${describeValue(stray)}, which is not being varied.`);

  const rows = readProbeRows(model, X, settings);
  const weights = readWeights(settings.weights, rows.rowCount);
  const [first, second] = places.map((place) => gridFor(rows, place, weights, settings));
  const pointCount = first.length * (second?.length ?? 1);
  const rowBytes = 200 + (settings.individual ? 8 * rows.rowCount : 0);
  const rowsPerPoint = model.task === "regression" ? 1 : model.classes.length;
  requireMemory(
    pointCount * rowsPerPoint * rowBytes,
    () => `Partial dependence at ${countOf(pointCount, "point")}`,
  );

  const countStep = stepCounter(pointCount, settings);
  const points = first.flatMap((code) => second?.map((other) => [code, other]) ?? [[code]]);
  const results = points.flatMap((codes) => {
    for (const [axis, code] of codes.entries()) fillColumn(rows, places[axis], () => code);
    const [value, secondValue] = codes.map((code, axis) => decode(infos[axis], code));
    const atPoint = responses(model, rows).map(({ individual, ...label }) => ({
      value,
      ...(second && { secondValue }),
      ...label,
      average: moments(individual, weights).mean,
      ...(settings.individual && { individual }),
    }));
    countStep();
    return atPoint;
  });
  return printingRows(results, ["class"]);
}
