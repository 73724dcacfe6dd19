import { expect, test } from "vitest";
import { withArena } from "../src/authoring.js";
import { seededRandom, toSparse } from "../src/index.js";
import { Dense } from "../src/linalg/index.js";
import {
  multiplySparse,
  multiplySparseTransposed,
  Sparse,
  sparseGram,
  sparseOperator,
  transposeSparse,
} from "../src/solvers/index.js";

const random = seededRandom(3);

/** Whole numbers, so that every sum is exact. */
function table(rowCount: number, columnCount: number, density = 1): number[][] {
  const cell = () => (Math.abs(random.normal()) < 3 * density ? Math.round(4 * random.normal()) + 0 : 0);
  return Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, cell));
}

const transpose = (rows: number[][]) => rows[0].map((_, column) => rows.map((row) => row[column]));
const times = (left: number[][], right: number[][]) =>
  left.map((row) => right[0].map((_, at) => row.reduce((sum, value, k) => sum + value * right[k][at], 0)));

const X = [...table(900, 70, 0.15), new Array<number>(70).fill(0)];

test.each([1, 2, 3, 5, 8, 11, 21])("X · B and Xᵀ · B are right for %i columns, in either layout", (width) => {
  const [right, vectors] = [table(70, width), table(width, X.length)];
  withArena((arena) => {
    const out = Dense.allocate(arena, X.length, width);
    multiplySparse(Sparse.copy(arena, toSparse(X)), Dense.copy(arena, right.flat(), 70, width), out);
    expect([...out.toArray()]).toEqual(times(X, right).flat());
    const images = Dense.allocate(arena, width, 70);
    const operator = sparseOperator(arena, toSparse(X));
    operator.applyTransposed(Dense.copy(arena, vectors.flat(), width, X.length), images);
    expect([...images.toArray()]).toEqual(times(vectors, X).flat());
  });
});

test.each([1, 2, 5])("Xᵀ · B from the rows alone is right for %i columns, in either layout", (width) => {
  const tall = table(2500, 30, 0.3);
  const right = table(tall.length, width);
  withArena((arena) => {
    const rows = Sparse.copy(arena, toSparse(tall));
    expect(rows.taskCount).toBeGreaterThan(4);
    for (const out of [Dense.allocate(arena, 30, width), Dense.allocate(arena, width, 30).transposed]) {
      multiplySparseTransposed(rows, Dense.copy(arena, right.flat(), tall.length, width), out);
      expect([...out.toArray()]).toEqual(times(transpose(tall), right).flat());
    }
  });
});

test("XᵀWX is right in the chosen columns", () => {
  const chosen = [5, 0, 69];
  const part = X.map((row) => chosen.map((column) => row[column]));
  const weights = X.map((_, row) => row % 3);
  const products = withArena((arena) => {
    const rows = Sparse.copy(arena, toSparse(X));
    const both = { rows, transposed: transposeSparse(arena, rows) };
    return sparseGram(both, arena.copy(Float64Array, weights), Int32Array.from(chosen));
  });
  const weighted = part.map((row, at) => row.map((value) => weights[at] * value));
  expect([...products]).toEqual(times(transpose(part), weighted).flat());
});
