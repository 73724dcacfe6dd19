import { defaultMissing } from "@ml/data";
import { type Control, select, textInput } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import type { ReadingOptions } from "../recipe.js";
import { READING_LABELS as LABELS, READING_SWITCHES as SWITCHES } from "../wording.js";

function detected<const Value>(label: string, choices: Record<string, Value>) {
  const named = Object.entries(choices).map(([text, value]) => ({ label: text, value }));
  return select<Value | undefined>(label, [{ label: "detect", value: undefined }, ...named]);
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
export function readingOptions(): Control<ReadingOptions> {
  const controls = {
    delimiter: detected(LABELS.delimiter, { comma: ",", semicolon: ";", tab: "\t", bar: "|", space: " " }),
    decimal: detected(LABELS.decimal, { "point (.)": ".", "comma (,)": "," }),
    dateOrder: detected(LABELS.dateOrder, { dmy: "dmy", mdy: "mdy", ymd: "ymd" }),
    header: detected(LABELS.header, SWITCHES.header),
    totalRow: detected(LABELS.totalRow, SWITCHES.totalRow),
    quotes: detected(LABELS.quotes, SWITCHES.quotes),
    encoding: select<string>(LABELS.encoding, ENCODINGS),
    skipLines: textInput(LABELS.skipLines, { type: "number", min: 0, placeholder: "detect" }),
    missing: textInput(LABELS.missing, { placeholder: "-999; unknown" }),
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
      const { delimiter, decimal, dateOrder, header, totalRow, quotes, encoding, skipLines, missing } =
        controls;
      const markers = missing.value
        .split(";")
        .map((cell) => cell.trim())
        .filter(Boolean);
      const options: ReadingOptions = {
        delimiter: delimiter.value,
        decimal: decimal.value,
        dateOrder: dateOrder.value,
        header: header.value,
        totalRow: totalRow.value,
        quotes: quotes.value,
        encoding: encoding.value === ENCODINGS[0] ? undefined : encoding.value,
        skipLines: skipLines.value === "" ? undefined : Number(skipLines.value),
        missing: markers.length > 0 ? [...defaultMissing, ...markers] : undefined,
      };
      return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    },
  };
}
