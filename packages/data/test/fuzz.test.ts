// The parsers that are written here: quotes and layout, numbers, and dates.
import fc from "fast-check";
import { expect, it } from "vitest";
import { parseNumber } from "../src/columns/numbers.js";
import { parsePlainNumber } from "../src/columns/plainValues.js";
import { read, readCells } from "./read.js";

const RUNS = { seed: 1, numRuns: 300 };

it("gives a table or a message of its own for any text", () => {
  const pieces = [
    ..."\",;\t| \n\r'%$(-.e0#\uFEFF\u00a0",
    '""',
    "1",
    "1.234",
    "1,5",
    "01/02/24",
    "2024-01-31",
    "NA",
    "a",
    "sep=;\n",
  ];
  const options = fc.record(
    {
      quotes: fc.boolean(),
      header: fc.boolean(),
      skipLines: fc.nat(2),
      types: fc.constantFrom("text", "date", "number"),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }), options, (text, given) => {
      let outcome: string;
      try {
        const { table, records } = read(text, given);
        outcome =
          records.length === table.rowCount && table.rowCount <= text.split(/[\r\n]/).length
            ? "read"
            : "too many rows";
      } catch (error) {
        outcome = String(error);
      }
      expect(outcome).toMatch(/^read$|^Error: (Line [1-9]\d*[:,] |The file is empty)/);
    }),
    { ...RUNS, numRuns: 3000 },
  );
});

it("reads quoted cells back, whatever their padding and line endings", () => {
  const cell = fc.record({
    text: fc.string({ unit: fc.constantFrom(...'a",;\t \n\r'), minLength: 1, maxLength: 5 }),
    padding: fc.constantFrom("", " ", "\u00a0 "),
  });
  const row = fc.record({ cells: fc.tuple(cell, cell), ending: fc.constantFrom("\n", "\r\n", "\r") });
  fc.assert(
    fc.property(
      fc.array(row, { minLength: 1, maxLength: 4 }),
      fc.constantFrom(",", ";", "\t"),
      (rows, delimiter) => {
        const lines = rows.map(
          ({ cells, ending }) =>
            cells
              .map(({ text, padding }) => `${padding}"${text.replaceAll('"', '""')}"${padding}`)
              .join(delimiter) + ending,
        );
        const { records } = read(`a${delimiter}b\n${lines.join("")}`, { types: "text", quotes: true });
        expect(records).toEqual(rows.map(({ cells: [a, b] }) => ({ a: a.text, b: b.text })));
      },
    ),
    RUNS,
  );
});

it("reads a plain number as the language does, and as it reads a formatted one", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."0011579.-+ex"), minLength: 1, maxLength: 20 }),
      (text) => {
        const value = parsePlainNumber(text, ".");
        if (Number.isNaN(value)) return;
        expect([value, parseNumber(text, ".")?.value]).toEqual([Number(text), Number(text)]);
      },
    ),
    { ...RUNS, numRuns: 3000 },
  );
});

it("rounds long numbers as the language does, also halfway between two doubles", () => {
  const doubles = fc.double({ min: 1e-6, max: 1e14, noNaN: true });
  fc.assert(
    fc.property(doubles, fc.integer({ min: 15, max: 28 }), (value, digits) => {
      for (const text of [value.toPrecision(digits), (-value).toExponential(digits), `  ${value}`])
        expect(parsePlainNumber(text, ".")).toBe(Number(text));
    }),
    { ...RUNS, numRuns: 3000 },
  );
  // Between 2⁵⁰ and 2⁵¹ doubles are a quarter apart.
  for (const fraction of ["125", "375", "1250001", "1249999", "625", "875"]) {
    const text = `1234567890123456.${fraction}`;
    expect(parsePlainNumber(text, ".")).toBe(Number(text));
  }
});

it.each([[["a", "b", "ab", "é", "\uffee"]], [["a", "\uffee", "😀"]]])(
  "sorts thousands of levels made of %j by their code points",
  (units) => {
    const cells = fc.sample(fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 12 }), {
      seed: 1,
      numRuns: 4000,
    });
    const { table } = read(`v\n${cells.join("\n")}\n`);
    const byBytes = [...new Set(cells)].sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    expect(byBytes.length).toBeGreaterThan(1000);
    expect(table.columns[0].levels).toEqual(byBytes);
    expect([...table.column("v")]).toEqual(cells);
  },
);

const LOCALES = fc.constantFrom("en-US", "en-GB", "en-IN", "de-DE", "de-CH", "fr-FR", "fr-CH");

it("reads the amounts that Intl writes", () => {
  const styles = fc.constantFrom<Intl.NumberFormatOptions>(
    { minimumFractionDigits: 2 },
    ...["USD", "EUR", "CHF"].map((currency) => ({ style: "currency" as const, currency })),
    { style: "currency", currency: "EUR", currencySign: "accounting" },
  );
  fc.assert(
    fc.property(fc.integer({ min: -1e12, max: 1e12 }), LOCALES, styles, (cents, locale, style) => {
      expect(readCells([(cents / 100).toLocaleString(locale, style)]).values).toEqual([cents / 100]);
    }),
    RUNS,
  );
});

it("reads the dates that Intl writes, and those in ISO 8601", () => {
  const seconds = fc.integer({ min: 0, max: Date.UTC(2049, 11, 31) / 1000 });
  fc.assert(
    fc.property(
      seconds,
      LOCALES,
      fc.constantFrom("short", "medium", "long", "full"),
      (second, locale, dateStyle) => {
        const time = new Date(1000 * second);
        const text = time.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
        const { values } = readCells([text], { dateOrder: locale === "en-US" ? "mdy" : "dmy" });
        expect(values, text).toEqual([new Date(time.toISOString().slice(0, 10))]);
        expect(readCells([time.toISOString()]).values).toEqual([time]);
      },
    ),
    RUNS,
  );
});
