import { cpSync } from "node:fs";
import { readCsv } from "@ml/data";
import { expect, test } from "vitest";
import { scratchFolder } from "./command.js";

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
  ["orders.jsonl --format json", undefined, /add --format jsonl/],
  ["- --format jsonl", '{"a":1}\n{"a":', /Line 2/],
  ["orders.csv --format parquet", undefined, /Cannot read "orders.csv" as parquet/],
])("%s is refused with its cause", (source, input, cause) => {
  expect(ml(`train ${source} -t total`, input).stderr).toMatch(cause);
});
