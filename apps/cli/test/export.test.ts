import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadAnyModel } from "@ml/auto";
import { toOnnx } from "@ml/interop";
import { describe, expect, test } from "vitest";
import { csv, scratchFolder, TIMEOUT } from "./command.js";

const { folder, ml, read, write } = scratchFolder();
write(
  "data.csv",
  csv("size,price", 40, (row) => `${row % 10},${(row % 10) + (row % 3)}`),
);

describe("ml export", { timeout: TIMEOUT }, () => {
  test("writes the bytes of toOnnx, and never over the model", () => {
    expect(ml("train data.csv --target price --model linear --out model.json").status).toBe(0);
    expect(ml("export model.json --onnx model.onnx --float32 --by-column").status).toBe(0);
    const expected = toOnnx(loadAnyModel(read("model.json")), { inputType: "float32", inputs: "columns" });
    expect(readFileSync(join(folder, "model.onnx"))).toEqual(Buffer.from(expected));
    expect(ml("export model.json --onnx model.json").stderr).toContain("also an input");
  });

  test("names a model that it cannot export, and writes nothing", () => {
    ml("train data.csv --target price --model knn --out knn.json");
    const { status, stderr } = ml("export knn.json --onnx knn.onnx");
    expect(status).toBe(1);
    expect(stderr).toMatch(/cannot export "knn/);
    expect(existsSync(join(folder, "knn.onnx"))).toBe(false);
  });
});

interface Source {
  readonly library: string;
  readonly name: string;
  readonly text: string;
  readonly rows: object[];
  readonly expected: number[];
}

const fixture = new URL("../../../packages/interop/test/fixtures/sources.json.gz", import.meta.url);
const sources: Source[] = JSON.parse(gunzipSync(readFileSync(fixture)).toString()).cases;

test.each(sources.filter(({ name }) => name === "data frame"))(
  "ml predict takes $library's file",
  { timeout: TIMEOUT },
  ({ text, rows, expected }) => {
    write("foreign", text);
    write(
      "rows.csv",
      csv("age,colour,floor", rows.length, (row) => Object.values(rows[row]).join(",")),
    );
    const predictions = ml("predict foreign rows.csv").stdout.trim().split("\n").slice(1).map(Number);
    expect(predictions).toEqual(expected.map((value) => expect.closeTo(value, 5)));
  },
);
