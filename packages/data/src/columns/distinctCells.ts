const RECENT_COUNT = 256;

/** A hash of a cell's length and three of its characters, which tells most levels apart. */
function glanceAt(cell: string): number {
  const last = cell.length - 1;
  if (last < 0) return 0;
  const sample =
    cell.charCodeAt(0) ^ (cell.charCodeAt(last >> 1) << 8) ^ (cell.charCodeAt(last) << 16) ^ (last << 24);
  return Math.imul(sample, 0x9e3779b1) >>> 24;
}

/** Numbers a column's different cells as they first appear. */
export class DistinctCells {
  readonly #codes = new Map<string, number>();
  readonly #cells: string[] = [];
  /** For each glance, the code of the last cell that had it. That spares most cells the Map's hashing. */
  readonly #recent = new Int32Array(RECENT_COUNT);

  /** `admit` is called before a cell gets a code, and may throw. */
  constructor(private readonly admit: (cell: string, code: number) => void) {}

  codeOf(cell: string): number {
    const glance = glanceAt(cell);
    const likely = this.#recent[glance];
    if (likely < this.#cells.length && this.#cells[likely] === cell) return likely;
    const code = this.#codes.get(cell) ?? this.#add(cell);
    this.#recent[glance] = code;
    return code;
  }

  /** The cell of each code. They are copies: a substring would keep the whole file in memory for as long as a model has the level. */
  copies(): string[] {
    return structuredClone(this.#cells);
  }

  #add(cell: string): number {
    const code = this.#cells.length;
    this.admit(cell, code);
    this.#codes.set(cell, code);
    this.#cells.push(cell);
    return code;
  }
}
