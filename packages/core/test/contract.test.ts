import { describe, expect, test } from "vitest";
import { contractChecks } from "../src/contract/index.js";
import {
  imputer,
  minMaxScaler,
  oneHotEncoder,
  ordinalEncoder,
  pipeline,
  polynomialFeatures,
  standardScaler,
} from "../src/index.js";

const types = [
  imputer,
  minMaxScaler,
  oneHotEncoder,
  ordinalEncoder,
  pipeline,
  polynomialFeatures,
  standardScaler,
];
const usual = { types, missing: "accepts", weights: "repeat", invariantTo: [], threadedRows: 500 };

describe.each([
  ["standardScaler", standardScaler(), { invariantTo: ["columns"] }],
  ["minMaxScaler", minMaxScaler({ featureRange: [-1, 1] }), { invariantTo: ["columns"] }],
  ["imputer", imputer({ strategy: "median" }), {}],
  ["oneHotEncoder", oneHotEncoder(), {}],
  ["ordinalEncoder", ordinalEncoder(), {}],
  ["polynomialFeatures", polynomialFeatures(), { missing: "refuses" }],
  [
    "a pipeline",
    pipeline({ fill: imputer(), scale: standardScaler(), expand: polynomialFeatures() }),
    { invariantTo: ["columns"] },
  ],
])("%s", (_, learner, traits) => {
  for (const { name, run } of contractChecks(learner, { ...usual, ...traits })) test(name, run, 60_000);
});

test("the contract catches learners that break it", () => {
  const failures = (learner, traits) =>
    contractChecks(learner, { ...usual, ...traits }).flatMap(({ run }, place) => {
      try {
        run();
        return [];
      } catch {
        return [place + 1];
      }
    });
  const scaler = standardScaler();
  const dropsWeights = Object.freeze({
    ...scaler,
    fit: (X, options) => scaler.fit(X, { ...options, weights: undefined }),
  });
  expect(failures(dropsWeights)).toEqual([9]);
  expect(failures(standardScaler({ withStd: false }), { invariantTo: ["columns"] })).toEqual([8]);
  expect(failures(scaler, { missing: "refuses" })).toEqual([6]);
}, 60_000);
