// The library's names and messages, in the terms of the page.
import { QUOTED, type Rewrite, rewordAdvice } from "@ml/auto";
import type { CsvAdvice } from "@ml/data";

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

export const READING_LABELS = {
  delimiter: "Separator",
  decimal: "Decimal mark",
  dateOrder: "Date order",
  header: "First row",
  quotes: "Quotes",
  encoding: "Encoding",
  skipLines: "Lines to skip",
  totalRow: "Last row",
  missing: "Also missing",
};

/** What the page calls true and false, for the options that take those. */
export const READING_SWITCHES = {
  header: { names: true, data: false },
  quotes: { trusted: true, ordinary: false },
  totalRow: { total: true, data: false },
};

/** An option of the reader as the control that sets it. */
export function spellAsControl({ option, value, column }: CsvAdvice): string {
  if (option === "types") return `the type ${value} for ${JSON.stringify(column)}`;
  const control = `the reading option ${READING_LABELS[option]}`;
  if (value === undefined) return control;
  const choices =
    option === "header" || option === "quotes" || option === "totalRow"
      ? Object.entries(READING_SWITCHES[option])
      : [];
  return `${control}: ${JSON.stringify(choices.find(([, meaning]) => meaning === value)?.[0] ?? value)}`;
}

/** For the messages of training and loading, which have no way to spell an option otherwise, and for the verb. */
const REWRITES: readonly Rewrite[] = [
  [
    String.raw`types: \{ (${QUOTED}): "(\w+)" \}`,
    (column, value) => spellAsControl({ option: "types", column: JSON.parse(column), value }),
  ],
  [
    String.raw`([Pp])ass drop: \[(${QUOTED})\]`,
    (initial, column) => `${initial === "P" ? "U" : "u"}ntick ${column}`,
  ],
  ["([Pp])ass (?=the (?:reading option|type|one) )", (initial) => (initial === "P" ? "Choose " : "choose ")],
  ["Name one model instead", () => "Train one model instead"],
  ["^trainTestSplit: a testSize", () => "A held-out share"],
  ["was not passed to loadModel. Those passed", () => "is unknown to this release. It knows"],
];

export function inPageTerms(message: string): string {
  return rewordAdvice(message, REWRITES);
}
