// Where a context enters the library.
import { countOf, describeValue, isPlainObject, listValues, requireMemory } from "@ml/core/authoring";

/** What is known of a visitor: a list or a record of numbers. `true` is 1 and `false` is 0. */
export type Context = ArrayLike<number | boolean> | Readonly<Record<string, number | boolean>>;

/** The length of a list, or the sorted keys of a record. */
export type ContextShape = number | readonly string[];

/** Sums of the squares of such values cannot overflow. */
export const LARGEST_VALUE = 1e100;

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

export const featureCount = (shape: ContextShape): number =>
  typeof shape === "number" ? shape : shape.length;

export function describeShape(shape: ContextShape): string {
  return typeof shape === "number"
    ? `lists of ${countOf(shape, "number")}`
    : `records of ${listValues(shape)}`;
}

export function shapeOf(context: unknown, armCount: number): ContextShape {
  const shape = isList(context) ? context.length : isPlainObject(context) ? Object.keys(context).sort() : 0;
  const count = featureCount(shape);
  if (!(count > 0)) {
    throw new TypeError(
      `linUcb needs a context: a list or a record of numbers; got ${describeValue(context)}.`,
    );
  }
  requireMemory(16 * armCount * (count + 2) ** 2, () => `linUcb with ${countOf(count, "feature")}`);
  return shape;
}

function readValue(value: unknown, key: string | number): number {
  if (typeof value === "number" && Math.abs(value) <= LARGEST_VALUE) return value;
  if (typeof value === "boolean") return Number(value);
  const hint = typeof value === "string" ? " Give a category as one true or false for each level." : "";
  throw new TypeError(
    `Feature ${describeValue(key)} of the context must be a number within ±1e100; got ${describeValue(value)}.${hint}`,
  );
}

/** Checks a context, and writes its values at the start of `into`. A record's other keys are ignored. */
export function readContext(context: unknown, shape: ContextShape, into: Float64Array): void {
  if (typeof shape === "number" && isList(context) && context.length === shape) {
    for (let place = 0; place < shape; place++) into[place] = readValue(context[place], place);
  } else if (typeof shape !== "number" && isPlainObject(context)) {
    for (let place = 0; place < shape.length; place++)
      into[place] = readValue(context[shape[place]], shape[place]);
  } else {
    throw new TypeError(`This bandit's contexts are ${describeShape(shape)}; got ${describeValue(context)}.`);
  }
}
