import { expect, it } from "vitest";
import { read, readCells } from "./read.js";

const timesOf = (cells: string[]) =>
  [...readCells(cells).values].map((time) => new Date(time as number).getTime());

it.each([
  ["1/31/2024 1:05 p.m.", "2024-01-31T13:05Z"],
  ["January 31, 2024 at 12:15 AM", "2024-01-31T00:15Z"],
  ["31JAN2024:10:00:00", "2024-01-31T10:00Z"],
  ["1. 2. 2024", "2024-02-01"],
  ["2024. 02. 01.", "2024-02-01"],
  ["March 2024", "2024-03-01"],
  ["13/2/55", "1955-02-13"],
  ["15-Mar-49", "2049-03-15"],
])("reads %s as a date", (cell, iso) => {
  expect(timesOf([cell])).toEqual([Date.parse(iso)]);
});

it("warns of a year on whose century programs disagree, and of no other", () => {
  expect(readCells(["13/2/85", "13/2/45"]).warnings).toEqual([expect.stringMatching(/^Line 3.*no century/)]);
  expect(readCells(["13/2/69", "30/3/29", "13/2/1945"]).warnings).toEqual([]);
});

it.each([
  "2024-01",
  "Jan-24",
  "31-ene-24",
  "31 de enero de 2024",
  "2024-01-31 10:00 EST",
  "Wed Jan 31 10:00:00 2024",
])("does not take %s for a category unnoticed", (cell) => {
  expect(readCells([cell]).warnings).toEqual([expect.stringMatching(/^Line 2.*looks like a date/)]);
});

const ROWS = 'sep=,\na,b,c,d\n"x\ny",u,1,2.004\ny,u,2,3.004\nz,u,4,4\n';

it.each([",,7,9.01", "Insgesamt,,7,9", ",Total,7,1", "Total,,,9\n,,,\n\n"])("skips the total %j", (last) => {
  for (const types of [undefined, "text"] as const) {
    const { table, warnings } = read(`${ROWS}${last}\n`, { types });
    expect([...table.column("a")]).toEqual(["x\ny", "y", "z"]);
    expect(warnings).toEqual([expect.stringMatching(/^Line 7: the last row is a total, and is skipped/)]);
  }
  expect(read(`${ROWS}${last}\n`, { totalRow: false }).table.rowCount).toBe(4);
});

it("skips a total below years, formatted amounts and a gap", () => {
  const { records } = read("year;sales\n2023;1.200,50 €\n2024;-200,00 €\n\nTotal;1.000,50 €\n");
  expect(records).toEqual([
    { year: 2023, sales: 1200.5 },
    { year: 2024, sales: -200 },
  ]);
});

it.each(["w,u,7,9", ",Total,1,1"])("keeps the doubtful last row %s, and reports it once", (last) => {
  const { table, warnings } = read(`${ROWS}${last}\n`);
  expect(table.rowCount).toBe(4);
  expect(warnings).toEqual([expect.stringMatching(/^Line 7: the last row looks like a total/)]);
  expect(read(`${ROWS}${last}\n`, { totalRow: true })).toMatchObject({
    table: { rowCount: 3 },
    warnings: [],
  });
  expect(read(`${ROWS}${last}\n`, { totalRow: false })).toMatchObject({
    table: { rowCount: 4 },
    warnings: [],
  });
});

it.each(["sex,n\nTotal,1\nmale,2\nTotal,3\n", 'n,note\n1,a\n2,b\n3,"c\nTotal,3"\n'])(
  "keeps every row of %j",
  (text) => expect(read(text).table.rowCount).toBe(3),
);

it.each([[["24/01/31"]], [["22/12/31", "23/12/31", "24/06/30"]], [["24/01/15", "24/02/16"]]])(
  "asks whether %j start with the year",
  (cells) => expect(() => readCells(cells)).toThrow(/"ymd" if the year does/),
);

it.each([[["22/01/01", "23/01/01"]], [["01/01/24"]], [["24.01.28", "24.02.15"]]])(
  "says that it reads %j with the year last",
  (cells) => {
    expect(readCells(cells).warnings).toEqual([expect.stringMatching(/^Line 2.*year last.*"ymd"/)]);
    expect(readCells(cells, { dateOrder: "dmy" }).warnings).toEqual([]);
  },
);

it.each([[["31/01/2024"]], [["1/31/24"]], [["31/01/24", "5/02/24"]], [["31.01.24"]], [["31/01/99"]]])(
  "has no doubt of the year in %j",
  (cells) => expect(readCells(cells).warnings).toEqual([]),
);

it.each(["a\n1\n2\n3\n", "a\n1\n-1\n1\n1\n-1\n1\n", "a,b,c\n1,5,5\n1,6,2\n1,7,1\n3,2,4\n"])(
  "finds no total in %j",
  (text) => {
    expect(read(text).warnings).toEqual([]);
  },
);

it("reads more currencies than the commonest, and says what a dash may be", () => {
  expect(readCells(["SEK 12", "SEK 1 300"]).values).toEqual([12, 1300]);
  expect(readCells(["HK$1,200.50"]).values).toEqual([1200.5]);
  expect(() => readCells([" 1,200.00 ", " -   ", " (3.00)"])).toThrow(/^Line 3.*Accounting formats write 0/);
});

it("asks about points that may separate thousands between commas, as in a sheet in Italian", () => {
  expect(() => readCells(["72.000", "48.000", "54.500"])).toThrow(/^Line 2.* is 72 with .* and 72000 with/);
  expect(() => readCells(["110%", "1.030%"])).toThrow(/^Line 3.* is 0.0103 with .* and 10.3 with/);
  expect(readCells(["72.000", "48.125", "54.500"]).values).toEqual([72, 48.125, 54.5]);
  expect([...read("a,b\n7.000,0.5\n4.000,1\n5.500,2").table.column("a")]).toEqual([7, 4, 5.5]);
});
