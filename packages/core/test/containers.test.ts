import ndarray from "ndarray";
import ops from "ndarray-ops";
import { describe, expect, test } from "vitest";
import { Matrix, standardScaler, Table, toMatrix } from "../src/index.js";
import * as nd from "../src/ndarray.js";

describe("Table", () => {
  const records = [
    { age: 30, city: "Oslo", member: true, joined: new Date("2020-01-02") },
    { age: null, city: "Lima", member: false, joined: null },
    { age: 0, city: null, member: null, joined: new Date(0) },
  ];
  const table = Table.fromRecords(records);

  test("infers types, and gives its records back", () => {
    expect(table.columns.map(({ type }) => type)).toEqual(["number", "category", "category", "date"]);
    expect(table.toRecords()).toEqual(records);
    expect(table.column("age")).toEqual(Float64Array.of(30, NaN, 0));
  });

  test("selects, drops and takes, and keeps no level that its rows lack", () => {
    const part = table.drop("joined").select("city", "age").take([1, 1]);
    expect(part.toRecords()).toEqual([
      { city: "Lima", age: null },
      { city: "Lima", age: null },
    ]);
    expect(part.columns[0].levels).toEqual(["Lima"]);
  });

  test("shares no memory with what goes in or comes out", () => {
    const values = Float64Array.of(1, 2);
    const own = Table.fromColumns({ values });
    values.fill(9);
    own.column("values").fill(9);
    expect([...own.column("values")]).toEqual([1, 2]);
  });

  test("takes any text as a column's name", () => {
    const odd = Table.fromColumns([
      { name: "__proto__", values: ["a"] },
      { name: "constructor", values: [1] },
    ]);
    expect(JSON.stringify(Table.fromRecords(odd.toRecords()).toRecords())).toBe(
      '[{"__proto__":"a","constructor":1}]',
    );
  });

  test.each([
    [() => table.column("town"), /no column "town".*"city"/],
    [() => table.take([3]), /no row 3 among 3 rows/],
    [() => table.select("age", "age"), /Two columns are named "age"/],
    [() => Table.fromColumns({ a: [1], b: [1, 2] }), /"b" has 2 rows, but the first has 1/],
    [() => Table.fromColumns({ a: [1, "two"] }), /Row 1, column "a": expected a finite number, got "two"/],
    [() => Table.fromColumns({ a: ["one", 2] }), /Row 1, column "a": expected a category/],
  ])("refuses bad input %#", (call, message) => expect(call).toThrow(message));
});

describe("X", () => {
  test.each([
    [[1, 2, 3], /For one row, pass \[row\]/],
    [{ a: 1 }, /For one row/],
    [[[]], /no columns/],
    [[{ a: 1 }, { a: 1, b: 2 }], /Row 0 has no column "b"/],
    [[[1], null], /Row 1: expected 1 column, got null/],
    [[[new Date(NaN)]], /an invalid date/],
    [ndarray(new Float64Array(8), [2, 2, 2]), /two dimensions/],
    [ndarray(new Float64Array(3), [2, 2]), /reaches outside/],
    [ndarray(Float32Array.of(1, Infinity), [2, 1]), /Row 1, column 0/],
  ])("is refused as %j", (X, message) => expect(() => toMatrix(X)).toThrow(message));

  test("is read from views of real ndarrays", () => {
    const view = ndarray(
      Int16Array.from({ length: 12 }, (_, place) => place),
      [3, 4],
    )
      .lo(1, 0)
      .step(1, -2)
      .transpose(1, 0);
    expect(toMatrix(view).toArray()).toEqual([
      [7, 11],
      [5, 9],
    ]);
  });

  test("as records for a model without names must agree on their order", () => {
    const model = standardScaler().fit([
      [1, 10],
      [3, 30],
    ]);
    expect(model.transform([{ x1: 30, x0: 1 }]).toArray()).toEqual([[-1, 1]]);
    expect(() =>
      model.transform([
        { a: 1, b: 30 },
        { b: 30, a: 1 },
      ]),
    ).toThrow(/Row 1 has its keys in another order/);
  });
});

describe("Matrix and ndarray", () => {
  const matrix = () => new Matrix(Float64Array.of(1, 2, 3, 4, 5, 6), [2, 3]);
  const cells = (array) => toMatrix(array).toArray();

  test("ndarray-ops takes a Matrix as it is", () => {
    const doubled = matrix();
    ops.addeq(doubled, matrix());
    expect(doubled.toArray()).toEqual([
      [2, 4, 6],
      [8, 10, 12],
    ]);
    expect(() => doubled.get(0, 3)).toThrow(/no cell \(0, 3\)/);
  });

  test("views share the matrix's memory", () => {
    const own = matrix();
    nd.row(own, 1).set(0, 40);
    nd.column(own, 2).set(0, 30);
    expect(cells(nd.transpose(own))).toEqual([
      [1, 40],
      [2, 5],
      [30, 6],
    ]);
    expect(() => nd.row(own, 2)).toThrow(/no row 2/);
  });

  test("arithmetic broadcasts, and leaves its operands alone", () => {
    const own = matrix();
    expect(cells(nd.subtract(own, nd.mean(own, 0)))).toEqual([
      [-1.5, -1.5, -1.5],
      [1.5, 1.5, 1.5],
    ]);
    expect(cells(nd.divide(60, nd.multiply(own, [[1], [2]])))).toEqual([
      [60, 30, 20],
      [7.5, 6, 5],
    ]);
    expect(own.toArray()).toEqual(matrix().toArray());
    expect(() => nd.add(own, nd.transpose(own))).toThrow(/\[2,3\] and \[3,2\]/);
  });

  test("reductions go over all cells or one axis, and keep NaN", () => {
    expect([nd.sum, nd.mean, nd.min, nd.max].map((reduce) => reduce(matrix()))).toEqual([21, 3.5, 1, 6]);
    expect([...nd.sum(matrix(), 1)]).toEqual([6, 15]);
    expect([
      ...nd.max(
        [
          [1, NaN],
          [2, 3],
        ],
        0,
      ),
    ]).toEqual([2, NaN]);
  });
});
