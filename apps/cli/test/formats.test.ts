import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { readCsv } from "@ml/data";
import { expect, test } from "vitest";
import { readData } from "../src/formats/dataFile.js";
import { readTable } from "../src/readTable.js";
import { entry, scratchFolder } from "./command.js";

const { ml, folder, read, write } = scratchFolder();
cpSync(new URL("fixtures", import.meta.url), folder, { recursive: true });
const records = readCsv(read("orders.csv")).toRecords();
write("orders.json", `\uFEFF${JSON.stringify(records, (_, value) => value ?? undefined, 2)}`);
write("orders.jsonl", `${records.map((record) => JSON.stringify(record)).join("\r\n")}\r\n\r\n`);

function savedModel(source, input) {
  const { status, stderr } = ml(`train ${source} -t total -m knn --test-size 0 -o model.json`, input);
  expect(status, stderr).toBe(0);
  return read("model.json");
}
const fromCsv = savedModel("orders.csv");

test.each(["orders.json", "orders.jsonl", "orders.parquet", "orders.xlsx --sheet Orders"])(
  "%s gives the model that the CSV file does",
  (source) => expect(savedModel(source)).toBe(fromCsv),
);

test("a record with no values still gets a prediction", () => {
  const input = '{"city":"Oslo","weight":2,"day":"2024-03-02","paid":true}\n{}\n';
  expect(ml("predict model.json - --format jsonl", input).stdout.trim().split("\n")).toHaveLength(3);
});

test.each([
  ["orders.xlsx", undefined, /sheets "Orders", "Notes". Choose one with --sheet/],
  ["- --format jsonl", '{\n  "a": 1\n}', /a whole record on each line/],
  ["- --format jsonl", '{"a":1}\n{"a":', /Line 2/],
  ["orders.csv --format parquet", undefined, /Cannot read "orders.csv" as parquet/],
])("%s is refused with its cause", (source, input, cause) => {
  expect(ml(`train ${source} -t total`, input).stderr).toMatch(cause);
});

async function tableOf(name) {
  const flags = { defaultMissing: true };
  const file = await readData(join(folder, name), flags);
  return readTable(file, flags, { types: () => undefined, onWarning: () => {} }).table;
}
const columnOf = async (file, name) => (await tableOf(file)).toRecords().map((record) => record[name]);

test("a sheet keeps its codes and its seconds", async () => {
  expect(await columnOf("visits.xlsx", "code")).toEqual(["7", "007"]);
  expect((await columnOf("visits.xlsx", "at")).map(Number)).toEqual(
    [1, 2].map((day) => Date.UTC(2024, 2, day, 10, 30, 15)),
  );
});

test("JSON keeps codes and long identifiers, and may have Python's NaN", async () => {
  write(
    "python.json",
    '[{"id":1152921504606846977,"code":"007","x":NaN,"note":"a \\" NaN"},{"id":1152921504606846978,"code":"7","x":0.12345678901234568,"note":"b"}]',
  );
  expect((await tableOf("python.json")).toRecords()).toEqual([
    { id: "1152921504606846977", code: "007", x: null, note: 'a " NaN' },
    { id: "1152921504606846978", code: "7", x: 0.12345678901234568, note: "b" },
  ]);
});

test.each([
  ["orders.json", "array.jsonl"],
  ["orders.jsonl", "lines.json"],
])("%s is also read under the name %s", async (name, otherName) => {
  write(otherName, read(name));
  expect((await tableOf(otherName)).toRecords()).toEqual(records);
});

test("numbers typed as text may have decimal commas, beside those stored as numbers", async () => {
  expect(await columnOf("typed.xlsx", "weight")).toEqual([1.5, 2.25]);
  expect(await columnOf("typed.xlsx", "rate")).toEqual([1.234, 5.678]);
});

test("a column of bytes leaves the others readable", async () => {
  expect(await columnOf("bytes.parquet", "n")).toEqual([1, 2]);
});

test.each(["bytes.parquet", "visits.xlsx", "orders.jsonl"])(
  "%s is known under another name",
  async (name) => {
    cpSync(join(folder, name), join(folder, "download"));
    expect((await tableOf("download")).toRecords()).toEqual((await tableOf(name)).toRecords());
  },
);

test.each(["columns.json", "columns.txt"])(
  "pandas' default JSON in %s is refused with the remedy",
  async (name) => {
    write(name, '{"a":{"0":1,"1":2},"y":{"0":3,"1":4}}');
    await expect(tableOf(name)).rejects.toThrow('orient="records"');
  },
);

test.each(["repeated.parquet", "lists.parquet"])("%s is refused before it overflows a small heap", (name) => {
  const command = ["--max-old-space-size=64", entry, "train", name, "-t", "y"];
  const { stderr } = spawnSync(process.execPath, command, { cwd: folder, encoding: "utf8" });
  expect(stderr).toMatch(/^error: Cannot read .* of the JavaScript heap/);
});
