import { expect, test } from "vitest";
import { linearSvc, linearSvr, oneClassSvm, svc, svr } from "../src/index.js";
import { expectClose, valuesOf } from "./examples.js";
import fixture from "./fixtures/libsvm.json";

const learners = { svc, svr, oneClassSvm, linearSvc, linearSvr };
const { X, newRows, mean, deviation, targets, weights } = fixture;
const scaled = (rows: number[][]) =>
  rows.map((row) => row.map((cell, at) => (cell - mean[at]) / deviation[at]));

function solve({ learner, target, weighted = false }, options: object) {
  const [rows, queries] = weighted ? [scaled(X), scaled(newRows)] : [X, newRows];
  const fitOptions = weighted ? { weights } : {};
  const { fit } = learners[learner]({ ...options, scale: !weighted });
  const model = target ? fit(rows, targets[target], fitOptions) : fit(rows, fitOptions);
  return { model, values: valuesOf((model.decisionFunction ?? model.predict)(queries)) };
}

test.each(fixture.kernelCases)("$learner on $target with $options is libsvm's", (reference) => {
  const { model, values } = solve(reference, { ...reference.options, tol: 1e-9 });
  expectClose(values, reference.values, 2e-5);
  expect([...model.supportRows]).toEqual(reference.supportRows);
  expect(model.warnings).toEqual([]);
});

test.each(fixture.linearCases)("$learner on $target with $options is the optimum", (reference) => {
  const { model, values } = solve(reference, reference.options);
  expectClose(values, reference.values, 2e-5);
  expect(model.warnings).toEqual([]);
});
