import { type Cell, Table } from "@ml/core";
import { describe, expect, it } from "vitest";
import { planTraining } from "../src/index.js";

const ROW_COUNT = 60;
const cells = (at: (row: number) => Cell) => Array.from({ length: ROW_COUNT }, (_, row) => at(row));
const base = { size: cells((row) => (row % 7) / 2), y: cells((row) => row % 2) };
const scattered = (row: number) => 15_000_000 + ((row * 7919) % 10_007);
const planWith = (columns: Record<string, Cell[]>, options = {}) =>
  planTraining(Table.fromColumns({ ...base, ...columns }), { target: "y", ...options });

describe("identifiers", () => {
  it.each<[string, (row: number) => Cell]>([
    ["RowNumber", (row) => row + 1],
    ["Order", (row) => (row * 7) % ROW_COUNT],
    ["x0", (row) => row],
    ["Unnamed: 0", (row) => 3 * row],
    ["CustomerId", scattered],
    ["ITEMID", scattered],
    ["User ID", scattered],
    ["account_no", scattered],
    ["Surname", (row) => `name ${row % 25}`],
    ["reference", (row) => `A-${row}`],
  ])("leaves out %s", (column, at) => {
    const plan = planWith({ [column]: cells(at) });
    expect(plan.leftOut).toMatchObject([{ column, kind: "identifier" }]);
    expect(plan.X.columnNames).toEqual(["size"]);
  });

  it.each<[string, (row: number) => Cell]>([
    ["income", scattered],
    ["AMOUNT_PAID", scattered],
    ["uric acid", scattered],
    ["bid", scattered],
    ["Reynolds number", scattered],
    ["index", scattered],
    ["year", (row) => 1960 + row],
    ["Level", (row) => row + 1],
    ["store_id", (row) => row % 5],
    ["city name", (row) => `city ${row % 25}`],
    ["time", (row) => new Date(1.7e12 + row)],
  ])("keeps %s", (column, at) => {
    expect(planWith({ [column]: cells(at) }).X.columnNames).toEqual(["size", column]);
  });

  it("keeps the only feature, and says so", () => {
    const plan = planTraining(Table.fromColumns({ id: cells((row) => row), y: base.y }), { target: "y" });
    expect(plan.X.columnNames).toEqual(["id"]);
    expect(plan.warnings).toEqual([expect.stringContaining("for want of any other")]);
  });

  it("obeys drop and keep, and leaves out empty columns", () => {
    const plan = planWith(
      { id: cells(scattered), note: cells(() => null) },
      { drop: ["SIZE"], keep: ["id"] },
    );
    expect(plan.X.columnNames).toEqual(["id"]);
    expect(plan.leftOut.map(({ kind }) => kind)).toEqual(["dropped", "empty"]);
  });
});

describe("the target", () => {
  it("sets the task, unless that is given", () => {
    expect(planWith({}).task).toBe("classification");
    expect(planWith({}, { task: "regression" }).task).toBe("regression");
    expect(planWith({ y: cells(scattered) }).task).toBe("regression");
  });

  it("loses the rows where it is missing", () => {
    const plan = planWith({ y: cells((row) => (row < 4 ? null : row % 2)) });
    expect([plan.missingTargetCount, plan.y]).toEqual([4, base.y.slice(4)]);
    expect([...plan.X.column("size")]).toEqual(base.size.slice(4));
  });

  it("keeps the spelling of numbers that are classes", () => {
    const spelled = (prefix: string) => ({ writtenTarget: () => base.y.map((label) => prefix + label) });
    expect(planWith({}, spelled("0")).y.slice(0, 2)).toEqual(["00", "01"]);
    expect(planWith({}, spelled("")).y.slice(0, 2)).toEqual([0, 1]);
  });

  it("warns of classes and levels that look like one", () => {
    const y = cells((row) => ["Yes", "no", "yes"][row % 3]);
    expect(planWith({ y, city: cells((row) => (row ? "Oslo" : "Oslo.")) }).warnings).toEqual([
      expect.stringContaining('column "y", "Yes" and "yes"'),
      expect.stringContaining('column "city", "Oslo" and "Oslo."'),
    ]);
  });

  it.each<[Record<string, Cell[]>, object, string]>([
    [{}, { target: "szie" }, 'Did you mean "size"?'],
    [{}, { target: "price" }, 'The columns are "size", "y".'],
    [{}, { drop: ["y"] }, "cannot be dropped"],
    [{}, { drop: ["size"] }, "no column to learn from"],
    [{ y: cells(() => null) }, {}, "has no values"],
    [{ y: cells(() => 3) }, {}, "has only one value, 3"],
    [{ y: cells((row) => `n${row}`) }, {}, "too many to be classes"],
    [{ y: cells((row) => new Date(row)) }, {}, "holds dates"],
    [{ y: cells((row) => `n${row % 2}`) }, { task: "regression" }, "regression needs numbers"],
  ])("refuses bad input %#", (columns, options, message) => {
    expect(() => planWith(columns, options)).toThrow(message);
  });
});
