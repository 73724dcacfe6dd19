// For the solvers that pass over X many times: a copy Z in the arena, centred, scaled and weighted so that ZᵀZ is the covariance.
import { type Arena, rowsPerBlock } from "@ml/core/authoring";
import { Dense, withLateChecks } from "@ml/core/linalg";
import type { Columns, Moments } from "../columns.js";
import {
  COLUMNS_PER_TASK,
  ROWS_PER_TASK,
  StandardizeJob,
  SumJob,
  standardizeRows,
  sumAboutOrigin,
} from "../generated/columns.js";
import { columnsFrom, type Problem } from "./problem.js";

export function standardizedCopy(arena: Arena, problem: Problem): { matrix: Dense; columns: Columns } {
  const { rows, weights, totalWeight } = problem;
  const {
    rowCount,
    design: { width },
  } = rows;
  const matrix = Dense.allocate(arena, rowCount, width, { cleared: false });
  const shares = (weights ?? new Float64Array(rowCount).fill(1)).map((weight) => weight / totalWeight);
  const moments = withLateChecks(
    rows,
    width,
    (unchecked) => {
      for (let start = 0, step = rowsPerBlock(width); start < rowCount; start += step) {
        unchecked.read(start, Math.min(rowCount, start + step), matrix.cells.view, start * width);
      }
      return measure(arena, matrix, shares);
    },
    ({ variances }) => variances.every(Number.isFinite),
  );
  const columns = columnsFrom(moments, problem);
  standardize(arena, matrix, columns, shares);
  return { matrix, columns };
}

/** The corrected two-pass algorithm (Chan, Golub and LeVeque, 1983). Starting from a row gives a constant column exactly 0. */
function measure(arena: Arena, matrix: Dense, shares: Float64Array): Moments {
  const { cells, rowCount, columnCount: width } = matrix;
  const [origin, sums, squares] = [0, 1, 2].map(() => arena.allocate(Float64Array, width));
  const job = arena.struct(SumJob, {
    cells,
    rowCount,
    width,
    shares: arena.copy(Float64Array, shares),
    origin,
    sums,
    squares,
  });
  function sumAbout(point: Float64Array): Float64Array {
    origin.view.set(point);
    sums.view.fill(0);
    squares.view.fill(0);
    arena.run(sumAboutOrigin, job, {
      tasks: Math.ceil(width / COLUMNS_PER_TASK),
      nanoseconds: rowCount * width,
    });
    return sums.view.slice();
  }
  const first = matrix.row(shares.findIndex((share) => share > 0));
  const means = sumAbout(first).map((offset, column) => first[column] + offset);
  const offsets = sumAbout(means);
  return {
    origin: means,
    offsets,
    variances: squares.view.map((square, column) => Math.max(0, square - offsets[column] ** 2)),
  };
}

function standardize(
  arena: Arena,
  matrix: Dense,
  { origin, offsets, scales }: Columns,
  shares: Float64Array,
): void {
  const { cells, rowCount, columnCount: width } = matrix;
  const job = arena.struct(StandardizeJob, {
    cells,
    rowCount,
    width,
    origin: arena.copy(Float64Array, origin),
    offsets: arena.copy(Float64Array, offsets),
    columnFactors: arena.copy(
      Float64Array,
      scales.map((scale) => 1 / scale),
    ),
    rowFactors: arena.copy(Float64Array, shares.map(Math.sqrt)),
  });
  arena.run(standardizeRows, job, {
    tasks: Math.ceil(rowCount / ROWS_PER_TASK),
    nanoseconds: rowCount * width,
  });
}
