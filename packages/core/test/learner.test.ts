import { expect, test } from "vitest";
import { defineLearner, frozenCopy } from "../src/authoring.js";
import { pipeline, standardScaler } from "../src/index.js";

const unweighted = defineLearner({
  type: "unweighted",
  task: "regression",
  formatVersion: 1,
  rules: {},
  takesWeights: () => false,
  fitWith: () => () => "fitted",
})();

test("a learner without weights refuses them", () => {
  expect(unweighted.fit([[1]], [1])).toBe("fitted");
  expect(() => unweighted.fit([[1]], [1], { weights: [1] })).toThrow(/unweighted.fit.*takes no weights/);
});

test("a pipeline takes weights if all its steps do", () => {
  expect(pipeline({ scale: standardScaler() }).takesWeights).toBe(true);
  expect(pipeline({ scale: standardScaler(), model: unweighted }).takesWeights).toBe(false);
});

test("a learner among options is kept as it is", () => {
  expect(frozenCopy({ estimators: [unweighted] }).estimators[0]).toBe(unweighted);
});
