import { loadModel, seededRandom } from "@ml/core";
import { expect } from "vitest";
import { gradientBoostingClassifier, gradientBoostingRegressor } from "../src/index.js";

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const column = (values) => values.map((value) => [value]);
export const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

/** Options under which one round fits each leaf exactly. */
export const exact = {
  nEstimators: 1,
  learningRate: 1,
  minSamplesLeaf: 1,
  l2Regularization: 0,
  maxFeatures: 1,
};

export const reloaded = (model) =>
  loadModel(JSON.stringify(model), [gradientBoostingClassifier, gradientBoostingRegressor]);

export function expectClose(actual, expected, tolerance = 1e-9) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...Array.from(actual, (value, place) => Math.abs(value - expected[place])))).toBeLessThan(
    tolerance,
  );
}

export function noisyExample(rowCount, seed = 1, width = 5) {
  const random = seededRandom(seed);
  const X = range(rowCount).map(() => range(width).map(random.normal));
  return { X, y: X.map(([a, b, c]) => 2 * a + b * c + random.normal()), random };
}
