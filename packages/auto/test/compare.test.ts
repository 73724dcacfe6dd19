import { seededRandom, setThreads, Table } from "@ml/core";
import { expect, test } from "vitest";
import { compareModels, loadAnyModel, planTraining, trainModel } from "../src/index.js";

function tableOf(rowCount, targetOf, extra = () => ({})) {
  const random = seededRandom(3);
  const records = Array.from({ length: rowCount }, (_, row) => {
    const [a, b, colour] = [random.normal(), random.normal(), ["red", "blue"][random.integer(2)]];
    const y = targetOf({ a, b, colour, noise: random.normal() });
    return { id: row + 1, a, b: row % 40 === 7 ? null : b, colour, y, ...extra(y, row) };
  });
  return Table.fromRecords(records);
}

const line = ({ a, colour, noise }) => 3 * a + (colour === "red" ? 4 : 0) + noise;
const quick = { target: "y", folds: 3, models: ["linear", "knn", "decision-tree"] };

test("a line goes to the linear model, whose held-out error is the noise", async () => {
  const { leaderboard, bestModel, heldOut, report } = await compareModels(tableOf(600, line), {
    target: "y",
  });
  expect(leaderboard[0]).toMatchObject({ rank: 1, model: "ridge" });
  // The target's variance is 9 + 4 + 1.
  expect(leaderboard.at(-1).model).toBe("baseline");
  expect(leaderboard.at(-1).rmse).toBeCloseTo(Math.sqrt(14), 0);
  expect(Math.abs(heldOut.scores[0].model - 1)).toBeLessThan(0.2);
  expect(report.leftOut.map(({ column }) => column)).toEqual(["id"]);
  expect(report.importances.map(({ column }) => column)).toEqual(["a", "colour", "b"]);
  expect(loadAnyModel(JSON.stringify(bestModel)).predict([{ a: 1, b: null, colour: "red" }])[0]).toBeCloseTo(
    7,
    0,
  );
});

test("a ring of classes goes to a model that bends, and the leaders are tuned", async () => {
  const ring = ({ a, b }) => (a * a + b * b < 1.4 ? "in" : "out");
  const comparison = await compareModels(tableOf(400, ring), { target: "y", folds: 3 });
  expect(comparison.leaderboard[0].model).not.toBe("logistic-regression");
  expect(
    comparison.leaderboard.filter(({ model }) => model === comparison.report.model).length,
  ).toBeGreaterThan(1);
  expect(comparison.heldOut.scores[0].model).toBeGreaterThan(0.9);
  expect(String(comparison)).toMatch(/rank +model +options +logLoss[\s\S]+On 80 held-out rows/);
});

const withoutTimes = ({ leaderboard }) => leaderboard.map((row) => ({ ...row, seconds: 0 }));

test("the held-out rows play no part in the choice", async () => {
  const table = tableOf(200, line);
  const { trainTestSplit } = await import("@ml/validation");
  const { testRows } = trainTestSplit(table, table.column("y"), { testSize: 0.2, seed: 0, stratify: false });
  const spoiled = table.toRecords();
  for (const row of testRows) spoiled[row].y = 1000;
  const [clean, changed] = [
    await compareModels(table, quick),
    await compareModels(Table.fromRecords(spoiled), quick),
  ];
  expect(withoutTimes(changed)).toEqual(withoutTimes(clean));
  expect(changed.heldOut.scores[0].model).toBeGreaterThan(900);
});

test("the threads do not matter", async () => {
  const onAll = await compareModels(tableOf(200, line), quick);
  setThreads(1);
  const onOne = await compareModels(tableOf(200, line), quick).finally(() => setThreads());
  expect(withoutTimes(onOne)).toEqual(withoutTimes(onAll));
  expect(JSON.stringify(onOne.bestModel)).toBe(JSON.stringify(onAll.bestModel));
});

test("a budget too small for more still gives boosting, and says what was left out", async () => {
  const { leaderboard, warnings } = await compareModels(tableOf(200, line), {
    target: "y",
    timeBudget: 1e-6,
  });
  expect(leaderboard.map(({ model }) => model)).toEqual(["gradient-boosting", "baseline"]);
  expect(warnings.join()).toMatch(/Not tried.*ridge, random-forest/);
});

test.each([
  ["a transformed number", line, (y) => ({ tax: Math.exp(y) }), ["tax"]],
  [
    "a renamed class",
    ({ noise, a }) => (a + noise > 0 ? "yes" : "no"),
    (y) => ({ letter: y[0] }),
    ["letter"],
  ],
  [
    "a cell that only one class fills",
    ({ noise }) => noise > 0.5,
    (y, row) => ({ refund: y ? row % 9 : null }),
    ["refund"],
  ],
  ["nothing, among strong columns", line, () => ({}), []],
])("the giveaway is %s", (_, targetOf, extra, expected) => {
  const { report } = trainModel(planTraining(tableOf(300, targetOf, extra), { target: "y" }), {
    model: "knn",
  });
  expect(report.giveaways).toEqual(expected);
  expect(report.warnings.filter((text) => /almost perfectly/.test(text))).toHaveLength(expected.length);
});

test("bad options, too few rows and cancellation each give their cause", async () => {
  const table = tableOf(100, line);
  await expect(compareModels(table, { target: "y", budget: 3 })).rejects.toThrow(/"budget"/);
  await expect(compareModels(table, { target: "y", models: ["lda"] })).rejects.toThrow(/no model "lda"/);
  await expect(compareModels(table.take([0, 1, 2]), { target: "y" })).rejects.toThrow(/at least 4 rows/);
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("Enough"));
  await expect(compareModels(table, { ...quick, signal: controller.signal, onProgress })).rejects.toThrow(
    "Enough",
  );
});

const small = (targets) => Table.fromRecords(targets.map((y, row) => ({ a: Math.sin(row), y })));
const baselineOf = ({ leaderboard }) => leaderboard.find(({ model }) => model === "baseline");

test("on four rows every family runs, and the baseline is scored as the models are", async () => {
  const y = [0.5, 1.5, 2.5, 9.5];
  const comparison = await compareModels(small(y), { target: "y", testSize: 0 });
  expect(comparison.leaderboard.filter(({ error }) => error)).toEqual([]);
  // Leaving one out makes each error n / (n - 1) times its distance from the mean, 3.5.
  expect(baselineOf(comparison).rmse).toBeCloseTo((4 / 3) * Math.sqrt((9 + 4 + 1 + 36) / 4), 10);
});

test("a class of one row is trained on in every fold, and never scored", async () => {
  const options = { target: "y", testSize: 0, folds: 2, models: ["knn"] };
  const comparison = await compareModels(small([..."aaaabbbbz"]), options);
  // Each fold trains on a, a, b, b, z.
  expect(baselineOf(comparison).logLoss).toBeCloseTo(Math.log(5 / 2), 10);
  const nearlyOneClass = await compareModels(small([..."aaaaaaaaz"]), options);
  expect(baselineOf(nearlyOneClass).logLoss).toBeCloseTo(Math.log(5 / 4), 10);
  await expect(compareModels(small([..."abcdef"]), options)).rejects.toThrow(/only one of their class/);
});

test("a model that ties with the baseline has not beaten it", async () => {
  const table = Table.fromRecords([..."abababab"].map((y) => ({ a: 7, y })));
  const { warnings } = await compareModels(table, { target: "y", folds: 2, models: ["decision-tree"] });
  expect(warnings).toContain("In cross-validation no model beat a constant.");
});

test("ridge finds the effects of many levels", async () => {
  const random = seededRandom(1);
  const records = Array.from({ length: 720 }, (_, row) => ({
    shop: `shop ${row % 120}`,
    y: 10 * ((row % 120) % 7) + random.normal(),
  }));
  const options = { target: "y", folds: 4, models: ["ridge"] };
  const { report, heldOut } = await compareModels(Table.fromRecords(records), options);
  // The best penalty is the noise's variance over the effects': 1 / 400.
  expect(report.learnerOptions.alpha).toBeLessThan(0.1);
  expect(heldOut.scores[1].model).toBeGreaterThan(0.98);
});
