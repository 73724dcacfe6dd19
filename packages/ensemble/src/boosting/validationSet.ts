import type { Schema, SupervisedFitOptions } from "@ml/core";
import { matchFeatures, readWeights } from "@ml/core/authoring";
import type { Sample } from "./samples.js";

function inValidationSet<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error) error.message = `In the validation set: ${error.message}`;
    throw error;
  }
}

/** The validation set given to `fit`, if any. */
export function readValidationSet<Y>(
  { validation }: SupervisedFitOptions<Y>,
  schema: Schema,
  readTargets: (y: Y, rowCount: number) => Float64Array,
): Sample | undefined {
  if (!validation) return undefined;
  return inValidationSet(() => {
    const reader = matchFeatures(validation.X, schema);
    const { rowCount } = reader;
    return {
      rows: { rowCount, read: (...range) => inValidationSet(() => reader.read(...range)) },
      targets: readTargets(validation.y, rowCount),
      weights: readWeights(validation.weights, rowCount),
      warnings() {
        const messages: string[] = [];
        reader.reportUnseen((message) => messages.push(`Validation set: ${message}`));
        return messages;
      },
    };
  });
}
