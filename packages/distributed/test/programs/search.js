import { compareLearners } from "@ml/validation";
import { scripted } from "./scripted.js";

const y = [1, 2, 4, 8];
const X = y.map((value) => [value]);
/** Their training targets sum to 3 and to 12. */
const cv = [
  { trainRows: [0, 1], testRows: [2, 3] },
  { trainRows: [2, 3], testRows: [0, 1] },
];

/** Candidates that predict 0, 1, …, each on two folds. */
export function search(candidateCount, script, options) {
  const learners = Array.from({ length: candidateCount }, (_, constant) => [
    `c${constant}`,
    scripted({ ...script, constant }),
  ]);
  return compareLearners(Object.fromEntries(learners), X, y, {
    cv,
    scoring: ["mae"],
    refit: false,
    ...options,
  });
}

/** Each candidate's mean absolute error on each fold. */
export function expectedScores(candidateCount) {
  return Array.from({ length: candidateCount }, (_, constant) =>
    cv.map(({ testRows: [a, b] }) => (Math.abs(y[a] - constant) + Math.abs(y[b] - constant)) / 2),
  );
}
