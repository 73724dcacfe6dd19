import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import { expect, test } from "vitest";
import { standardScaler, Table, toMatrix } from "../src/index.js";

const day = new Date("2024-02-29T00:00:00Z");
const moment = new Date("2024-02-29T12:30:00.250Z");
const types = {
  count: flechette.int64(),
  size: flechette.float32(),
  price: flechette.decimal(10, 2),
  city: flechette.dictionary(flechette.utf8()),
  note: flechette.utf8(),
  paid: flechette.bool(),
  day: flechette.dateDay(),
  moment: flechette.timestamp(flechette.TimeUnit.MICROSECOND),
};
const records = [
  { count: 2 ** 40, size: 1.5, price: -12.5, city: "Oslo", note: "007", paid: true, day, moment },
  { count: null, size: null, price: null, city: null, note: null, paid: null, day: null, moment: null },
  { count: -3, size: 0, price: 0.25, city: "Lima", note: "NA", paid: false, day, moment },
];
const columns = Object.fromEntries(Object.keys(types).map((name) => [name, records.map((row) => row[name])]));
const bytes = flechette.tableToIPC(flechette.tableFromArrays(columns, { types, maxBatchRows: 2 }), {});

test.each([
  ["flechette", () => flechette.tableFromIPC(bytes)],
  [
    "flechette, with exact values",
    () => flechette.tableFromIPC(bytes, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true }),
  ],
  ["apache-arrow", () => arrow.tableFromIPC(bytes)],
])("a table of %s keeps its values, types and gaps", (_, read) => {
  expect(Table.fromArrow(read()).toRecords()).toEqual(records);
  expect(toMatrix(read()).data).toEqual(toMatrix(records).data);
});

test("a nested column is refused by name, unless the model does not use it", () => {
  const table = flechette.tableFromArrays({ tags: [[1], [2, 3]], x: [1, 3] });
  expect(() => standardScaler().fit(table)).toThrow(/"tags" holds neither/);
  const model = standardScaler().fit(table.select(["x"]));
  expect(model.transform(table).toArray()).toEqual([[-1], [1]]);
  expect(() => model.transform(table.select(["tags"]))).toThrow(/no column "x"/);
});

test("integers that a double cannot hold stay distinct", () => {
  const table = arrow.tableFromArrays({ id: BigInt64Array.of(2n ** 60n + 1n, 2n ** 60n + 2n) });
  expect(Table.fromArrow(table).column("id")).toEqual(["1152921504606846977", "1152921504606846978"]);
});
