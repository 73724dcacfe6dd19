import { defaultMissing } from "@ml/data";
import { type Control, select, textInput } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import type { ReadingOptions } from "../recipe.js";

function detected<const Value>(label: string, choices: Record<string, Value>, initial?: Value) {
  const named = Object.entries(choices).map(([text, value]) => ({ label: text, value }));
  return select<Value | undefined>(label, [{ label: "detect", value: undefined }, ...named], initial);
}

const ENCODINGS = [
  "utf-8",
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "utf-16le",
  "utf-16be",
  "shift_jis",
  "gbk",
];

/** The options of `readCsv`, folded away until they are needed. */
export function readingOptions(initial: ReadingOptions = {}): Control<ReadingOptions> {
  const extraMissing = initial.missing?.filter((cell) => !defaultMissing.includes(cell)) ?? [];
  const controls = {
    delimiter: detected(
      "Separator",
      { comma: ",", semicolon: ";", tab: "\t", bar: "|", space: " " },
      initial.delimiter,
    ),
    decimal: detected("Decimal mark", { "point (.)": ".", "comma (,)": "," }, initial.decimal),
    dateOrder: detected("Date order", { dmy: "dmy", mdy: "mdy", ymd: "ymd" }, initial.dateOrder),
    header: detected("First row", { names: true, data: false }, initial.header as boolean | undefined),
    quotes: detected("Quotes", { trusted: true, ordinary: false }, initial.quotes),
    encoding: select<string>("Encoding", ENCODINGS, initial.encoding),
    skipLines: textInput("Lines to skip", {
      type: "number",
      min: 0,
      placeholder: "detect",
      value: initial.skipLines,
    }),
    missing: textInput("Also missing", { placeholder: "-999; unknown", value: extraMissing.join("; ") }),
  };
  const fields = Object.values(controls).map(({ element }) => element);
  return {
    element: h(
      "details",
      { class: "reading-options" },
      h("summary", {}, "Reading options"),
      h("div", { class: "controls" }, fields),
    ),
    get value() {
      const { delimiter, decimal, dateOrder, header, quotes, encoding, skipLines, missing } = controls;
      const markers = missing.value
        .split(";")
        .map((cell) => cell.trim())
        .filter(Boolean);
      const options: ReadingOptions = {
        delimiter: delimiter.value,
        decimal: decimal.value,
        dateOrder: dateOrder.value,
        header: header.value,
        quotes: quotes.value,
        encoding: encoding.value === ENCODINGS[0] ? undefined : encoding.value,
        skipLines: skipLines.value === "" ? undefined : Number(skipLines.value),
        missing: markers.length > 0 ? [...defaultMissing, ...markers] : undefined,
      };
      return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    },
  };
}
