/** The cells that count as missing unless `missing` is given: the usual markers, and spreadsheet errors in English, German and French. */
export const defaultMissing: readonly string[] = /* @__PURE__ */ Object.freeze([
  "NA",
  "N/A",
  "n/a",
  "<NA>",
  "NaN",
  "nan",
  "NaT",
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
  "#NV",
  "#WERT!",
  "#BEZUG!",
  "#ZAHL!",
  "#VALEUR!",
  "#NOM?",
  "#NOMBRE!",
  "#NUL!",
]);

/** The cells of a file that count as missing. */
export class MissingMarkers {
  /** The markers that are numbers. They go by value, since a program that writes 1.0 also writes -999.0. */
  readonly values: readonly number[];
  readonly #markers: ReadonlySet<string>;
  /** Longer text is spared the hashing. */
  readonly #longest: number;

  constructor(given: readonly string[] = defaultMissing) {
    const markers = ["", ...given.map((marker) => marker.trim())];
    this.#markers = new Set(markers);
    this.#longest = markers.reduce((most, { length }) => Math.max(most, length), 0);
    this.values = markers
      .filter((marker) => /^[+-]?\d+(?:[.,]\d+)?$/.test(marker))
      .map((marker) => Number(marker.replace(",", ".")));
  }

  has(text: string): boolean {
    return text.length <= this.#longest && this.#markers.has(text);
  }
}

export function blankMissingValues(data: Float64Array, markers: readonly number[]): void {
  for (const marker of markers) {
    for (let row = 0; row < data.length; row++) if (data[row] === marker) data[row] = Number.NaN;
  }
}
