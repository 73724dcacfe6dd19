import { describe, expect, test } from "vitest";
import { seededRandom } from "../src/index.js";
import {
  cholesky,
  dropColumn,
  errorMagnification,
  invertUpper,
  lbfgs,
  type Objective,
  Predictor,
  qrTriangle,
  solveCholesky,
} from "../src/solvers/index.js";

function randomRows(rowCount: number, width: number): number[][] {
  const random = seededRandom(width);
  return Array.from({ length: rowCount }, () => Array.from({ length: width }, random.normal));
}

function productsOf(rows: number[][]): Float64Array {
  const width = rows[0].length;
  return new Float64Array(width * width).map((_, at) =>
    rows.reduce((total, row) => total + row[Math.floor(at / width)] * row[at % width], 0),
  );
}

const rowsOf = (square: Float64Array, size: number) =>
  Array.from({ length: size }, (_, row) => [...square.subarray(row * size, (row + 1) * size)]);

function triangleOf(rows: number[][]): Float64Array {
  const read = (start: number, end: number, into: Float64Array, offset: number) =>
    into.set(rows.slice(start, end).flat(), offset);
  return qrTriangle({ rowCount: rows.length, read }, rows[0].length);
}

function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Array.from(a).reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
}

describe.each([1, 3, 32, 75])("with %i columns", (size) => {
  const rows = randomRows(301, size);
  const products = productsOf(rows);
  const triangle = products.slice();

  test("Cholesky and QR both give the R for which RᵀR = AᵀA", () => {
    expect(cholesky(triangle, size)).toEqual([]);
    expect(largestGap(productsOf(rowsOf(triangle, size)), products)).toBeLessThan(1e-11);
    expect(largestGap(triangleOf(rows), triangle)).toBeLessThan(1e-12);
  });

  test("solving and inverting undo the product", () => {
    const own = triangleOf(rows);
    const first = Array.from({ length: size }, (_, at) => Number(at === 0));
    expect(largestGap(solveCholesky(own, size, products.slice(0, size)), first)).toBeLessThan(1e-12);
    const inverse = invertUpper(own, size);
    for (const [row, cells] of rowsOf(own, size).entries()) {
      const product = first.map((_, column) =>
        cells.reduce((total, cell, at) => total + cell * inverse[at * size + column], 0),
      );
      expect(
        largestGap(
          product,
          first.map((_, at) => Number(at === row)),
        ),
      ).toBeLessThan(1e-12);
    }
  });
});

test("Cholesky drops dependent columns, and solves with the rest", () => {
  const products = productsOf(randomRows(20, 3).map(([a, b, c]) => [a, 0, b, a - b, c]));
  const lastRow = products.slice(20);
  expect(cholesky(products, 5, 1e-12)).toEqual([1, 3]);
  expect(largestGap(solveCholesky(products, 5, lastRow), [0, 0, 0, 0, 1])).toBeLessThan(1e-13);
});

test("dropping a column gives the triangle of the matrix without it", () => {
  const rows = randomRows(20, 5);
  const triangle = triangleOf(rows);
  dropColumn(triangle, 5, 1);
  const rest = rowsOf(triangle, 5)
    .toSpliced(1, 1)
    .flatMap((row) => row.toSpliced(1, 1));
  expect(largestGap(rest, triangleOf(rows.map((row) => row.toSpliced(1, 1))))).toBeLessThan(1e-13);
});

test("two columns of correlation r magnify errors by 1 / (1 - r), whatever their units", () => {
  const matrix = Float64Array.of(1, 999.9, 999.9, 1e6);
  cholesky(matrix, 2);
  expect(errorMagnification(matrix, 2)).toBeCloseTo(10_000, 0);
});

describe("L-BFGS", () => {
  const rosenbrock: Objective = ([x, y], gradient) => {
    gradient.set([2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)]);
    return (1 - x) ** 2 + 100 * (y - x * x) ** 2;
  };

  test("follows Rosenbrock's valley to its end, or says that it did not", () => {
    const { point, converged } = lbfgs(rosenbrock, Float64Array.of(-1.2, 1), { tol: 1e-9, maxIter: 100 });
    expect(converged).toBe(true);
    expect(largestGap(point, [1, 1])).toBeLessThan(1e-7);
    expect(lbfgs(rosenbrock, Float64Array.of(-1.2, 1), { tol: 1e-9, maxIter: 3 })).toMatchObject({
      converged: false,
      iterations: 3,
    });
  });

  test("with the Hessian as its preconditioner, solves a quadratic in one step", () => {
    const curvatures = [1e-4, 1, 1e4];
    const bowl: Objective = (point, gradient) => {
      gradient.set(point.map((value, at) => curvatures[at] * value));
      return point.reduce((total, value, at) => total + (value * gradient[at]) / 2, 0);
    };
    const beforeStep = () => (vector: Float64Array) => vector.map((value, at) => value / curvatures[at]);
    expect(lbfgs(bowl, Float64Array.of(1, 2, 3), { tol: 1e-9, maxIter: 9, beforeStep })).toMatchObject({
      converged: true,
      iterations: 1,
    });
  });
});

test.each([1, 2, 515])("a line of %i columns has its exact value, alone or in a batch", (width) => {
  const [coefficients, centers, ...rows] = randomRows(11, width).map((row) =>
    Float64Array.from(row, (value) => Math.round(9 * value)),
  );
  const predictor = new Predictor([{ coefficients, centers, valueAtCenters: 7 }]);
  const predict = (some: Float64Array[]) => [
    ...predictor.predictDense({
      rowCount: some.length,
      read: (start, end, into, offset) =>
        into.set(
          some.slice(start, end).flatMap((row) => [...row]),
          offset,
        ),
    }),
  ];
  const exact = rows.map((row) =>
    row.reduce((total, cell, at) => total + coefficients[at] * (cell - centers[at]), 7),
  );
  expect(predict(rows)).toEqual(exact);
  expect(rows.flatMap((row) => predict([row]))).toEqual(exact);
});
