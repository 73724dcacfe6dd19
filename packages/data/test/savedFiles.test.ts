import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { read, readCells } from "./read.js";

/** fixtures/sales.csv, without its truth values, which each program spells in its own way. */
const SALES = [
  { day: new Date("2024-03-01"), city: "Zürich", price: 1234.5, count: 12000, share: 0.125 },
  { day: new Date("2024-12-31"), city: "Genève, Plainpalais", price: -0.75, count: 950, share: 0.5 },
  { day: new Date("2024-02-03"), city: "St. Gallen", price: null, count: 1250, share: 1 },
  { day: new Date("2024-08-15"), city: "Köln", price: 1000000.25, count: 3, share: 0.07 },
];

const folder = new URL("fixtures/saved/", import.meta.url);

it.each(readdirSync(folder))("reads the file that a program saved: %s", (name) => {
  const { table, records, warnings } = read(readFileSync(new URL(name, folder)));
  expect(records).toMatchObject(SALES);
  expect(table.select("paid").columns[0].levels).toHaveLength(2);
  // The British format has two digits for the year.
  const expected = [name.startsWith("libreoffice") && "for a title", name.includes("en-GB") && "year last"];
  expect(warnings).toEqual(expected.flatMap((words) => (words ? expect.stringContaining(words) : [])));
});

it("reads a file with every blemish at once", () => {
  const lines = [
    "\uFEFFsep=;",
    ";Umsatz 2024;;;;;;",
    ";;;;;;;",
    "; day ;city;price;count;share;;",
    ";01. Mrz 24; Zürich ; 1.234,50 € ;12.000;12,5 %;;",
    ";;;;;;;",
    ';31. Dez 24;"Genève, Plainpalais";-0,75 € ;950;50,0 %;;',
    ";03. Feb 24;St. Gallen;#NV;1.250;100,0 %;;",
    ";15. Aug 24;Köln;1.000.000,25 €;3;7,0 %;;",
    ";;;;;;;",
  ];
  expect(read(lines.join("\r\n")).records).toEqual(SALES);
});

it("finds a title when spare delimiters outnumber the columns", () => {
  expect(read("Sales,,,,,,,\na,b,,,,,,\n1,2,,,,,,\n").records).toEqual([{ a: 1, b: 2 }]);
});

it.each([
  "Exported,2024-01-31\n",
  "Report,first quarter,\n",
  "Report,first quarter,draft\n,,\n",
  "Report\nBy,Ann,\n",
])("finds the header of numbers under the title %j", (title) => {
  expect(read(`${title}a,b,c\n1,2,3\n4,5,6\n`)).toMatchObject({
    records: [
      { a: 1, b: 2, c: 3 },
      { a: 4, b: 5, c: 6 },
    ],
    warnings: [expect.stringContaining("for a title")],
  });
});

it.each(["a,,c\nNA,NA,x\n1,2,y\n", "a,,c\nx,y,z\np,1,q\n"])(
  "does not take the header of %j for a title",
  (text) => {
    expect(read(text, { types: "text" }).table.columnNames).toEqual(["a", "x1", "c"]);
  },
);

it("says how to skip a title above a single column", () => {
  expect(() => read("Heights\ncm\n170\n185\n")).toThrow(/"cm" is not a number.*set skipLines/);
});

it("names the cause when a few rows are wider than a quoted header", () => {
  expect(() => read('"a","b"\n"x","y",3\n')).toThrow(/^Line 2: expected 2 cells, got 3/);
});

describe("amounts", () => {
  it.each([
    [
      [" $1,234.50 ", " $(12.00)", " $-   "],
      [1234.5, -12, 0],
    ],
    [
      [" 1.234,50 € ", "- 12,00 € ", " -   € "],
      [1234.5, -12, 0],
    ],
    [
      ["1\u202f234,50\u00a0€", "-12\u00a0€"],
      [1234.5, -12],
    ],
    [
      ["CHF 1’234.50", "CHF-12.00", "CHF 7.–"],
      [1234.5, -12, 7],
    ],
    [
      ["Fr. 1'234.50", "Fr. 12.-", "Fr. –3.25"],
      [1234.5, 12, -3.25],
    ],
    [
      ["1,23E+05", "12,-"],
      [123000, 12],
    ],
    [
      ["0.1234567890123456789", "1.2345678901234567e-30"],
      [0.12345678901234568, 1.2345678901234567e-30],
    ],
  ])("reads %j", (cells, values) => {
    expect(readCells(cells)).toEqual({ type: "number", values, warnings: [] });
  });

  it.each([[["1.250", "950"]], [["1.234 €", "5.678 €"]]])(
    "does not take the points of %j for decimal ones",
    (cells) => {
      for (const delimiter of [",", "\t"])
        expect(() => readCells(cells, { delimiter })).toThrow(/^Line 2, .*decimal: ","/);
    },
  );

  it("takes them for thousands beside decimal commas, even between commas", () => {
    expect(read('a,b\n1.250,"0,5"\n950,1\n').table.column("a")).toEqual(Float64Array.of(1250, 950));
  });

  it("finds a numeric marker of missing cells in any spelling", () => {
    expect(readCells(["-999.0", "1.5", "-999"], { missing: ["-999"] }).values).toEqual([null, 1.5, null]);
    expect(readCells(["-999,00 €", "2 €"], { missing: ["-999"] }).values).toEqual([null, 2]);
  });

  it("reports a stray word far down a column, after quoted line breaks", () => {
    const text = `note,v\n"a\r\nb",1\n${"c,2\n".repeat(5000)}d,many\n`;
    expect(() => read(text)).toThrow(/^Line 5004, column "v": "many" is not a number/);
  });
});

describe("dates", () => {
  it.each([
    ["1. März 2024", "2024-03-01"],
    ["Freitag, 1. März 2024", "2024-03-01"],
    ["Di, 31. Dez. 2024", "2024-12-31"],
    ["31.12.2024 13:05 Uhr", "2024-12-31T13:05Z"],
    ["15-août-24", "2024-08-15"],
    ["03-févr.-24", "2024-02-03"],
    ["1er juillet 2024", "2024-07-01"],
    ["mar. 31 déc. 2024", "2024-12-31"],
    ["Mar 5, 2024", "2024-03-05"],
    ["12/31/2024 1:05:00\u202fPM", "2024-12-31T13:05Z"],
    ["2024-12-31 13:05:09.123456+01:00", "2024-12-31T12:05:09.123Z"],
  ])("reads %s", (cell, iso) => {
    expect(readCells([cell])).toEqual({ type: "date", values: [new Date(iso)], warnings: [] });
  });

  it("reads dates with points day first, and says so if nothing proves it", () => {
    expect(readCells(["01.02.2024", "01.03.2024"])).toMatchObject({
      values: [new Date("2024-02-01"), new Date("2024-03-01")],
      warnings: [expect.stringMatching(/day first.*dateOrder: "dmy"/)],
    });
    expect(readCells(["1.2.24", "13.12.24"]).values).toEqual([
      new Date("2024-02-01"),
      new Date("2024-12-13"),
    ]);
    expect(readCells(["1.2.24", "3.4.24"])).toMatchObject({
      type: "category",
      warnings: [expect.stringContaining("a version or a date")],
    });
  });

  it("takes the order from another column that is written alike", () => {
    expect(read("start,end\n01/02/2024,02/13/2024\n").records[0].start).toEqual(new Date("2024-01-02"));
    expect(() => read("start,end\n01/02/2024,13.02.2024\n")).toThrow(/dateOrder/);
  });

  it("does not take a short year that comes first for a day", () => {
    expect(() => readCells(["24-01-31", "24-02-15"])).toThrow(/"ymd" if the year does/);
  });

  it("honours a date as a marker of missing cells", () => {
    expect(readCells(["2024-01-31", "9999-12-31"], { missing: ["9999-12-31"] }).values).toEqual([
      new Date("2024-01-31"),
      null,
    ]);
  });
});

it("leaves free text as it is", () => {
  const reviews = [
    'So "good," they said',
    'Happy!!!"',
    '"Best" in town',
    "=) 5, maybe 6; who knows | not me",
    "- no",
    "l'été  ☀",
  ];
  const text = `review\tliked\n${reviews.map((review, row) => `${review}\t${row % 2}\n`).join("")}`;
  expect(read(text).table.column("review")).toEqual(reviews);
});

it("sorts levels by code point", () => {
  expect(readCells(["😀", "\uFF21", "b", " b", "B"]).values).toEqual(["😀", "\uFF21", "b", "b", "B"]);
  expect(read("v\n😀\n\uFF21\nb\n b\nB\n").table.columns[0].levels).toEqual(["B", "b", "\uFF21", "😀"]);
});
