import { pipeline, Table } from "@ml/core";
import { describe, expect, test } from "vitest";
import { describeExploration, exploreClusters, planExploration } from "../src/exploring/index.js";

const column = (cellAt: (row: number) => number | string | null) =>
  Array.from({ length: 120 }, (_, row) => cellAt(row));

const table = Table.fromColumns({
  CustomerID: column((row) => row + 1),
  age: column((row) => (row < 2 ? null : 20 + 20 * (row % 2))),
  colour: column((row) => (row % 3 ? "red" : "blue")),
  country: column(() => "NO"),
  street: column((row) => `street ${row % 60}`),
  note: column(() => null),
});

describe("planExploration", () => {
  test("leaves out identifiers, empty and constant columns, and those of many levels", () => {
    const { X, leftOut, filled } = planExploration(table);
    expect(X.columnNames).toEqual(["age", "colour"]);
    expect(Object.fromEntries(leftOut.map(({ column, kind }) => [column, kind]))).toEqual({
      CustomerID: "identifier",
      country: "constant",
      street: "manyLevels",
      note: "empty",
    });
    expect(filled).toEqual([{ column: "age", count: 2 }]);
  });

  test("fills with the mean, scales numbers, and leaves indicators at 0 and 1", () => {
    const prepare = (scale: boolean) => {
      const { X, steps } = planExploration(table, { scale });
      return pipeline(steps).fit(X).transform(X).toArray();
    };
    expect(prepare(false).slice(0, 3)).toEqual([
      [30, 1, 0],
      [30, 0, 1],
      [20, 0, 1],
    ]);
    expect(prepare(true)[2]).toEqual([expect.closeTo(-Math.sqrt(120 / 118), 12), 0, 1]);
  });

  test("follows columns, drop and keep", () => {
    const used = (options: object) => planExploration(table, options).X.columnNames;
    expect(used({ columns: ["street", "CustomerID"] })).toEqual(["street", "CustomerID"]);
    expect(used({ drop: ["age"], keep: ["street"] })).toEqual(["colour", "street"]);
    expect(() => used({ columns: ["agee"] })).toThrow(/"agee"/);
    expect(() => used({ columns: ["age"], drop: ["age"] })).toThrow(/both dropped and used/);
    expect(() => used({ columns: ["country"] })).toThrow(/no column left/);
  });

  test("is described in words", () => {
    const text = describeExploration(planExploration(table)).join("\n");
    expect(text).toMatch(/"CustomerID": it numbers the rows/);
    expect(text).toMatch(/"age": 2 missing cells, with the mean/);
  });
});

describe("exploreClusters", () => {
  test("profiles the clusters in the table's units, without its filled cells", () => {
    const plan = planExploration(
      Table.fromColumns({
        noise: [1, 2, 1, 2, 1, 2],
        x: [0, 2, 4, 100, 104, 108],
        kind: ["a", "a", null, "b", "b", "a"],
      }),
      { scale: false },
    );
    const { report } = exploreClusters(plan, { method: "hierarchical" });
    expect(report.clusters).toMatchObject([
      { cluster: 0, size: 3, typical: { x: 2, kind: "a" } },
      { cluster: 1, size: 3, typical: { x: 104, kind: "b" } },
    ]);
    expect(report.separatingColumns).toEqual(["x", "kind", "noise"]);
  });

  test("suggests an eps that follows the data's spacing", () => {
    const x = column((row) => (row === 119 ? 1e6 : 100 * row + (row < 60 ? 0 : 5000)));
    const { report } = exploreClusters(planExploration(Table.fromColumns({ x }), { scale: false }), {
      method: "dbscan",
    });
    expect(report.clusters.map(({ cluster, size }) => `${cluster}: ${size}`)).toEqual([
      "-1: 1",
      "0: 60",
      "1: 59",
    ]);
  });
});
