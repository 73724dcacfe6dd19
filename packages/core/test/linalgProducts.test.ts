import { afterEach, describe, expect, test } from "vitest";
import { withArena } from "../dist/authoring.js";
import { seededRandom, setThreads } from "../dist/index.js";
import { Dense, gram, multiply } from "../dist/linalg/index.js";
import { largestGap, normals, plainProduct, sourceOf, transpose } from "./linalgHelpers.js";

afterEach(() => setThreads());

describe("multiply", () => {
  const shapes = [
    [1, 1, 1],
    [3, 5, 2],
    [4, 256, 4],
    [9, 700, 301],
    [31, 1103, 14],
    [2, 7, 2300],
    [33, 5, 2300],
    [33, 257, 7],
    [70, 600, 515],
  ];

  test.each(shapes)("%i × %i times %i columns follows the definition, in any layout", (m, k, n) => {
    const [a, b] = [normals(m * k, 1), normals(k * n, 2)];
    const expected = plainProduct(a, b, m, k, n);
    withArena((arena) => {
      const right = Dense.copy(arena, b, k, n);
      const out = Dense.copy(arena, normals(m * n, 3), m, n);
      for (const left of [
        Dense.copy(arena, a, m, k),
        Dense.copy(arena, transpose(a, m, k), k, m).transposed,
      ]) {
        for (const operand of [right, Dense.copy(arena, transpose(b, k, n), n, k).transposed]) {
          multiply(left, operand, out);
          expect(largestGap(out.toArray(), expected)).toBeLessThan(1e-12);
        }
        multiply(left, right, out, { factor: -3, accumulate: true });
        expect(
          largestGap(
            out.toArray(),
            expected.map((value) => -2 * value),
          ),
        ).toBeLessThan(1e-11);
      }
    });
  });

  test("writes nothing outside a block of a larger matrix", () => {
    withArena((arena) => {
      const whole = Dense.copy(arena, new Float64Array(12).fill(7), 3, 4);
      multiply(Dense.copy(arena, [2], 1, 1), Dense.copy(arena, [1, 2], 1, 2), whole.rows(1, 2).columns(1, 3));
      expect([...whole.toArray()]).toEqual([7, 7, 7, 7, 7, 2, 4, 7, 7, 7, 7, 7]);
    });
  });

  test("names the shapes that do not fit", () => {
    withArena((arena) => {
      const matrix = Dense.allocate(arena, 2, 3);
      expect(() => multiply(matrix, matrix, matrix)).toThrow("2 × 3 by 2 × 3");
    });
  });
});

/** The two-pass definition. */
function plainGram(cells: Float64Array, width: number, weights: Float64Array, centered = true) {
  const total = weights.reduce((sum, weight) => sum + weight);
  const means = plainProduct(weights, cells, 1, weights.length, width).map((sum) =>
    centered ? sum / total : 0,
  );
  const scaled = cells.map(
    (cell, at) => (cell - means[at % width]) * Math.sqrt(weights[Math.floor(at / width)]),
  );
  const products = plainProduct(
    transpose(scaled, weights.length, width),
    scaled,
    width,
    weights.length,
    width,
  );
  return { means, products };
}

describe("gram", () => {
  const shapes = [
    [1, 1],
    [5, 3],
    [129, 4],
    [40_000, 2],
    [3000, 51],
    [300, 197],
  ];

  test.each(shapes)("of %i × %i follows the definition", (rowCount, width) => {
    const cells = normals(rowCount * width, 1).map((value, at) => value + at / width / rowCount);
    const uneven = normals(rowCount, 2).map((value, row) => (row < 0.4 * (rowCount - 1) ? 0 : value * value));
    for (const weights of [undefined, uneven]) {
      for (const centered of [true, false]) {
        const expected = plainGram(cells, width, weights ?? new Float64Array(rowCount).fill(1), centered);
        const result = gram(sourceOf(cells, width), { width, weights, centered });
        expect(largestGap(result.means, expected.means)).toBeLessThan(1e-13);
        expect(largestGap(result.products, expected.products)).toBeLessThan(1e-13 * rowCount);
      }
    }
  });

  test.each([3, 4, 200])("takes a target as the column after %i", (width) => {
    const [cells, weights] = [normals(500 * (width + 1), 1), normals(500, 2).map(Math.abs)];
    const isTarget = (at: number) => at % (width + 1) === width;
    const source = sourceOf(
      cells.filter((_, at) => !isTarget(at)),
      width,
    );
    expect(gram(source, { width, weights, target: cells.filter((_, at) => isTarget(at)) })).toEqual(
      gram(sourceOf(cells, width + 1), { width: width + 1, weights }),
    );
  });

  test("loses nothing to a timestamp, and gives a constant column zeros", () => {
    const random = seededRandom(1);
    const cells = Float64Array.from({ length: 3 * 9000 }, (_, at) =>
      at % 3 === 2 ? 0.1 : random.integer(10),
    );
    const plain = gram(sourceOf(cells, 3), { width: 3 });
    const shifted = gram(
      sourceOf(
        cells.map((cell) => cell + 1.7e12),
        3,
      ),
      { width: 3 },
    );
    expect(shifted.products).toEqual(plain.products);
    expect([...plain.products.subarray(6)]).toEqual([0, 0, 0]);
    expect(plain.means[2]).toBe(0.1);
  });

  test.each([
    [30_000, 50],
    [1500, 300],
  ])("of %i × %i is the same streamed or not, on any threads", (rowCount, width) => {
    const [cells, weights] = [normals(rowCount * width, 1), normals(rowCount, 2).map(Math.abs)];
    setThreads(1);
    const expected = gram(sourceOf(cells, width), { width, weights });
    setThreads(3);
    withArena((arena) => {
      const rows = Dense.copy(arena, cells, rowCount, width);
      for (let repeat = 0; repeat < 8; repeat++) {
        const { products } = gram(rows, { width, weights: arena.copy(Float64Array, weights) });
        expect(largestGap(products, expected.products)).toBe(0);
      }
    });
  });
});
