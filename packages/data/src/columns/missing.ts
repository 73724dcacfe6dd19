/** The cells that count as missing unless `missing` is given: the usual markers, and spreadsheet errors. */
export const defaultMissing: readonly string[] = /* @__PURE__ */ Object.freeze([
  "NA",
  "N/A",
  "n/a",
  "<NA>",
  "NaN",
  "nan",
  "NULL",
  "null",
  "\\N",
  "?",
  "#N/A",
  "#DIV/0!",
  "#VALUE!",
  "#REF!",
  "#NAME?",
  "#NUM!",
  "#NULL!",
  "#SPILL!",
  "#CALC!",
  "#ERROR!",
]);

export function missingMarkers(given: readonly string[] = defaultMissing): ReadonlySet<string> {
  return new Set(["", ...given.map((marker) => marker.trim())]);
}
