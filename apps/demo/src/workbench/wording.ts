// The library's names and messages, in the terms of the page.
import { type MetricName, QUOTED, type Rewrite, rewordAdvice } from "@ml/auto";

const SPECIAL_TITLES = new Map([
  ["svm", "Kernel SVM"],
  ["linear-svm", "Linear SVM"],
  ["knn", "Nearest neighbours"],
  ["ada-boost", "AdaBoost"],
  ["mlp", "Neural network"],
  ["naive-bayes", "Naive Bayes"],
]);

const capitalised = (text: string) => text[0].toUpperCase() + text.slice(1);

export function familyTitle(name: string): string {
  return SPECIAL_TITLES.get(name) ?? capitalised(name.replaceAll("-", " "));
}

export const METRIC_TITLES: Readonly<Record<MetricName, string>> = {
  accuracy: "Accuracy",
  logLoss: "Log loss",
  rocAuc: "ROC AUC",
  rmse: "RMSE",
  r2: "R²",
};

const set = (option: string, value: string) => `set the reading option ${option} to ${value}`;

/** Each follows "pass" or "Pass". */
const ADVICE: readonly Rewrite[] = [
  [String.raw`types: \{ (${QUOTED}): "(\w+)" \}`, (column, type) => `set the type of ${column} to ${type}`],
  [String.raw`drop: \[(${QUOTED})\]`, (column) => `untick ${column}`],
  ["header: (true|false)", (value) => set("First row", value === "true" ? "names" : "data")],
  ["quotes: (true|false)", (value) => set("Quotes", value === "true" ? "trusted" : "ordinary")],
  [`decimal: (${QUOTED})`, (mark) => set("Decimal mark", mark)],
  [`dateOrder: (${QUOTED})`, (order) => set("Date order", order)],
  [String.raw`skipLines: (\d+)`, (count) => set("Lines to skip", count)],
];

const REWRITES: readonly Rewrite[] = [
  ...ADVICE.map(
    ([pattern, rewrite]): Rewrite => [
      `([Pp]ass) ${pattern}`,
      (verb, ...groups) => (verb === "Pass" ? capitalised(rewrite(...groups)) : rewrite(...groups)),
    ],
  ),
  ["name its encoding, such as encoding:", () => "set the reading option Encoding to"],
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
