import { describeValue } from "@ml/core/authoring";

/** One of a column's distinct cells. */
export interface Entry {
  readonly text: string;
  readonly code: number;
  readonly firstRow: number;
  count: number;
}

/** A column as its distinct cells, and for each row the code of one of them. */
export class TextColumn {
  /** Those that are not missing, in the order of the file. */
  readonly entries: readonly Entry[];
  readonly #codeCount: number;

  constructor(
    readonly name: string,
    private readonly codes: Float64Array,
    cells: readonly (string | null)[],
    private readonly lineOf: (row: number) => number,
  ) {
    const byCode = new Array<Entry | undefined>(cells.length);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      const text = cells[code];
      if (text === null) continue;
      byCode[code] ??= { text, code, firstRow: row, count: 0 };
      byCode[code].count++;
    }
    this.entries = byCode.filter((entry) => entry !== undefined);
    this.#codeCount = cells.length;
  }

  /** The value of every row, from one call for each distinct cell. */
  map<Value>(convert: (entry: Entry) => Value): (Value | null)[] {
    const byCode = new Array<Value | null>(this.#codeCount).fill(null);
    for (const entry of this.entries) byCode[entry.code] = convert(entry);
    const values = new Array<Value | null>(this.codes.length);
    for (let row = 0; row < values.length; row++) values[row] = byCode[this.codes[row]];
    return values;
  }

  /** How a message about a cell begins: `Line 3, column "age": "old"`. */
  locate({ firstRow, text }: Entry): string {
    return `Line ${this.lineOf(firstRow)}, column ${describeValue(this.name)}: ${describeValue(text)}`;
  }

  /** How a message refers to another cell: `"1.5" on line 2`. */
  mention({ firstRow, text }: Entry): string {
    return `${describeValue(text)} on line ${this.lineOf(firstRow)}`;
  }

  /** The option that gives this column a type, as the caller would write it. */
  typeOption(type: string): string {
    return `types: { ${JSON.stringify(this.name)}: "${type}" }`;
  }

  strayError(entry: Entry, type: "number" | "date"): Error {
    return new Error(
      `${this.locate(entry)} is not a ${type}. Correct it, list it in the missing option, ` +
        `or pass ${this.typeOption("category")}.`,
    );
  }
}
