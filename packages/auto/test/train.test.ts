import * as core from "@ml/core";
import { pipeline, standardScaler, Table } from "@ml/core";
import * as ensemble from "@ml/ensemble";
import { trainTestSplit } from "@ml/validation";
import { describe, expect, it } from "vitest";
import { alignToSchema, columnTypesOf, loadAnyModel, planTraining, trainModel } from "../src/index.js";

const tableOf = (length: number, at: (row: number) => object) =>
  Table.fromRecords(Array.from({ length }, (_, row) => at(row)));
const planOf = (table: Table) => planTraining(table, { target: "y" });

describe("trainModel", { timeout: 60_000 }, () => {
  const colours = tableOf(200, (row) => ({
    noise: row % 7,
    Colour: row % 4 ? "red" : "blue",
    y: row % 4 ? "warm" : "cold",
  }));

  it("scores classes beside the shares of the classes", () => {
    const { report } = trainModel(planOf(colours));
    const entropy = -0.25 * Math.log(0.25) - 0.75 * Math.log(0.75);
    expect(report.heldOut).toMatchObject({
      trainRowCount: 160,
      testRowCount: 40,
      baselinePrediction: "warm",
      scores: [
        { metric: "accuracy", model: 1, baseline: 0.75 },
        { metric: "logLoss", baseline: expect.closeTo(entropy, 12) },
        { metric: "rocAuc", model: 1, baseline: 0.5 },
      ],
    });
    expect(report.heldOut?.confusionMatrix?.counts.flat()).toEqual([10, 0, 0, 30]);
    expect(report.importances[0].column).toBe("Colour");
  });

  it("scores numbers beside the training mean, and refits on all rows", () => {
    const plan = planOf(tableOf(50, (row) => ({ x: row / 2, y: row * row })));
    const { model, report } = trainModel(plan, { seed: 3, learnerOptions: { nEstimators: 5 } });
    const { yTrain, yTest } = trainTestSplit(plan.X, plan.y as Float64Array, { testSize: 0.2, seed: 3 });
    const mean = yTrain.reduce((total, value) => total + value) / 40;
    const squares = yTest.reduce((total, value) => total + (value - mean) ** 2, 0);
    expect(report.heldOut?.scores[0].baseline).toBeCloseTo(Math.sqrt(squares / 10), 9);
    const direct = ensemble
      .gradientBoostingRegressor({ seed: 3, nEstimators: 5 })
      .fit(plan.X, plan.y as Float64Array);
    expect(model.toJSON()).toEqual(direct.toJSON());
  });

  it.each([2, 3, 5, 10, 30])("works on %d rows", (rowCount) => {
    for (const target of [(row: number) => row / 3, (row: number) => (row ? "usual" : "rare")]) {
      const { report } = trainModel(planOf(tableOf(rowCount, (row) => ({ x: row, y: target(row) }))));
      const values = report.heldOut?.scores.flatMap(({ model, baseline }) => [model, baseline]) ?? [];
      expect(values.filter((value) => value !== null && !Number.isFinite(value))).toEqual([]);
      expect(report.warnings.join()).toMatch(/rough|no scores/);
    }
  });

  it("fits once if nothing is held out, and can be cancelled", () => {
    const stages = new Set<string>();
    const { report } = trainModel(planOf(colours), {
      testSize: 0,
      onProgress: ({ stage }) => stages.add(stage),
    });
    expect([report.heldOut, [...stages]]).toEqual([null, ["final"]]);
    expect(() => trainModel(planOf(colours), { signal: AbortSignal.abort(new Error("stop")) })).toThrow(
      "stop",
    );
  });

  it("names the families", () => {
    expect(() => trainModel(planOf(colours), { model: "magic" })).toThrow(
      "The models are: gradient-boosting",
    );
  });
});

describe("loadAnyModel", () => {
  it("knows every type that the packages export", () => {
    const types = Object.values({ ...core, ...ensemble }).filter((item) => "formatVersion" in item);
    expect(types).toContain(standardScaler);
    for (const { type } of types) {
      expect(() => loadAnyModel({ type, formatVersion: 1e6 })).toThrow("newer than this release");
    }
  });

  it("loads a pipeline", () => {
    const fitted = pipeline({ scale: standardScaler() }).fit([[0], [2]]);
    const model = loadAnyModel(JSON.stringify(fitted));
    expect(model.task === "transform" && model.transform([[3]]).toArray()).toEqual([[2]]);
  });
});

describe("alignToSchema", () => {
  const trained = Table.fromColumns({ "Unit Price": [1, 2, 3], city: ["Malmö", "oslo", "Oslo"] });
  const schema = { named: true, columns: trained.columns };

  it("matches other spellings, but not those that could be either of two", () => {
    const table = Table.fromColumns({
      CITY: ["MALMO\u0308", "Oslo", "OSLO"],
      more: [0, 0, 0],
      unit_price: [4, 5, 6],
    });
    expect(alignToSchema(table, schema).toRecords()).toEqual([
      { "Unit Price": 4, city: "Malmö" },
      { "Unit Price": 5, city: "Oslo" },
      { "Unit Price": 6, city: "OSLO" },
    ]);
    expect(table.columnNames.map(columnTypesOf(schema))).toEqual(["category", undefined, "number"]);
  });

  it("names every missing column", () => {
    expect(() => alignToSchema(Table.fromColumns({ ctiy: ["a"] }), schema)).toThrow(
      '"Unit Price", "city" (is it "ctiy"?)',
    );
  });
});
