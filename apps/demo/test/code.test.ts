import { expect, test } from "vitest";
import { jobs } from "../src/workbench/jobs/index.js";
import { formatOptions, parseOptions } from "../src/workbench/learnerOptions.js";
import type { Recipe, Source } from "../src/workbench/recipe.js";
import { runProgram } from "./runProgram.js";

const names = ["__proto__", 'say "hi" \\', "`$" + "{x}` */", "two\nlines\u2028\u202e</script>", "class"];
const header = names.map((name) => `"${name.replaceAll('"', '""')}"`);
const rows = Array.from({ length: 60 }, (_, row) => [
  row % 4,
  `${row % 9},5`,
  row % 5,
  (7 * row) % 11,
  row % 4 < 2 ? "01" : "02",
]);
const csv = [header, ...rows].map((cells) => cells.join(";")).join("\n");
const source: Source = {
  file: new File([csv], "it's `odd`.csv"),
  options: { delimiter: ";", decimal: "," },
  types: new Map([["__proto__", "category"]]),
};

async function runTwice(recipe: Recipe) {
  const outcome = await jobs.run({ source, recipe }, () => {});
  const saved = await jobs.download(outcome.downloads.indexOf("Model")).text();
  const program = runProgram(outcome.code, source.file.name, csv);
  expect(program.model).toBe(saved);
  return { ...outcome, printed: program.printed };
}

test("the code of a comparison saves the same model and prints the same scores, whatever the names", async () => {
  const goal = { target: "class", drop: [names[2], names[3]], keep: [names[1]] };
  const options = { models: ["knn", "extra-trees"], testSize: 0.3, seed: 7 };
  const outcome = await runTwice({ kind: "compare", goal, options });
  if (outcome.kind !== "training") throw new Error("It did not train.");
  expect(outcome.report.classes).toEqual(["01", "02"]);
  expect(outcome.model.schema.columns.map(({ type }) => type)).toEqual(["category", "number"]);
  for (const { model } of outcome.report.heldOut?.scores ?? [])
    expect(outcome.printed).toContain(String(model));
  expect(outcome.code).not.toMatch(/[\u2028\u202e]|<\/script/);
});

test("the code of a clustering saves the same model", async () => {
  const options = { method: "hierarchical", learnerOptions: { nClusters: 3, linkage: "average" } } as const;
  const { printed } = await runTwice({ kind: "cluster", goal: { scale: false, drop: [names[3]] }, options });
  expect(printed).toContain("eigenvalue");
});

test("options are read as they are written", () => {
  const options = { maxDepth: null, learningRate: 0.05, loss: "huber", bootstrap: false, alphas: [1, 2] };
  expect(parseOptions(formatOptions(options))).toEqual(options);
  expect(parseOptions(" C = .5, gamma=1e-3 ")).toEqual({ C: 0.5, gamma: 0.001 });
  expect(parseOptions("")).toEqual({});
  expect(() => parseOptions("deep")).toThrow(/name=value.*"deep"/);
});
