// The library's names and messages, in the terms of the page.
import { type MetricName, QUOTED, type Rewrite, rewordAdvice } from "@ml/auto";

export const FAMILY_TITLES: ReadonlyMap<string, string> = new Map([
  ["gradient-boosting", "Gradient boosting"],
  ["random-forest", "Random forest"],
  ["extra-trees", "Extra trees"],
  ["decision-tree", "Decision tree"],
  ["logistic-regression", "Logistic regression"],
  ["linear-regression", "Linear regression"],
  ["ridge", "Ridge"],
  ["lasso", "Lasso"],
  ["elastic-net", "Elastic net"],
  ["svm", "Kernel SVM"],
  ["linear-svm", "Linear SVM"],
  ["knn", "Nearest neighbours"],
  ["bagging", "Bagging"],
  ["ada-boost", "AdaBoost"],
  ["voting", "Voting"],
  ["stacking", "Stacking"],
]);

export const METRIC_TITLES: Readonly<Record<MetricName, string>> = {
  accuracy: "Accuracy",
  logLoss: "Log loss",
  rocAuc: "ROC AUC",
  rmse: "RMSE",
  r2: "R²",
};

const set = (option: string, value: string) => `set the reading option ${option} to ${value}`;
const sentence = (verb: string, text: string) =>
  verb[0] === "P" ? text[0].toUpperCase() + text.slice(1) : text;

/** Each follows "pass" or "Pass". */
const ADVICE: readonly Rewrite[] = [
  [String.raw`types: \{ (${QUOTED}): "(\w+)" \}`, (column, type) => `set the type of ${column} to ${type}`],
  [String.raw`drop: \[(${QUOTED})\]`, (column) => `untick ${column}`],
  ["header: (true|false)", (value) => set("First row", value === "true" ? "names" : "data")],
  ["quotes: (true|false)", (value) => set("Quotes", value === "true" ? "trusted" : "ordinary")],
  [`decimal: (${QUOTED})`, (mark) => set("Decimal mark", mark)],
  [`dateOrder: (${QUOTED})`, (order) => set("Date order", order)],
  [`encoding: (${QUOTED})`, (encoding) => set("Encoding", encoding)],
  [String.raw`skipLines: (\d+)`, (count) => set("Lines to skip", count)],
];

const REWRITES: readonly Rewrite[] = [
  ...ADVICE.map(
    ([pattern, rewrite]): Rewrite => [
      `([Pp]ass) ${pattern}`,
      (verb, ...groups) => sentence(verb, rewrite(...groups)),
    ],
  ),
  ["set delimiter", () => "set the reading option Separator"],
  ["set skipLines", () => "set the reading option Lines to skip"],
  ["list it in the missing option", () => "add it to the reading option Also missing"],
  ["the dateOrder", () => "the date order"],
  ["Name one model instead", () => "Train one model instead"],
  ["^trainTestSplit: a testSize", () => "A held-out share"],
  ["was not passed to loadModel. Those passed", () => "is unknown to this release. It knows"],
];

export function inPageTerms(message: string): string {
  return rewordAdvice(message, REWRITES);
}
