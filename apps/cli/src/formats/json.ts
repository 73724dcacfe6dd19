import { describeValue, isPlainObject } from "@ml/core/authoring";
import { fromNamedRows } from "./asCsv.js";
import type { DataFile } from "./dataFile.js";

function parseLines(text: string): unknown[] {
  return text.split(/\r\n?|\n/).flatMap((line, place) => {
    try {
      return line.trim() === "" ? [] : [JSON.parse(line)];
    } catch (cause) {
      throw new Error(`Line ${place + 1}: ${(cause as Error).message}.`, { cause });
    }
  });
}

function parseArray(text: string): unknown[] {
  if (text.trimStart().startsWith("[")) return JSON.parse(text);
  throw new Error("It must be an array of records. For a record on each line, add --format jsonl");
}

/** Every key of any record becomes a column. */
export function fromJson(bytes: Uint8Array, format: "json" | "jsonl", encoding = "utf-8"): DataFile {
  const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  const records = (format === "json" ? parseArray(text) : parseLines(text)).map((record, place) => {
    if (isPlainObject(record)) return record;
    throw new Error(`Item ${place + 1} is ${describeValue(record)}, and must be a record.`);
  });
  const names = [...new Set(records.flatMap(Object.keys))];
  if (names.length === 0) throw new Error("It has no records with any field.");
  const rows = records.map((record) =>
    names.map((name) => (Object.hasOwn(record, name) ? record[name] : null)),
  );
  return fromNamedRows(names, rows);
}
