// The decision values of linear machines, for a block of rows.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

@unmanaged
class PlanesJob {
  width: i32;
  planeCount: i32;
  centers: Span<f64>;
  coefficients: Span<f64>;
  valuesAtCenter: Span<f64>;

  cells: Span<f64>;
  rowCount: i32;
  /** Row by row. */
  decisions: Span<f64>;
}

/** Σ coefficient × (cell - center). */
function centeredDot(cells: Span<f64>, centers: Span<f64>, coefficients: Span<f64>, width: i32): f64 {
  let first = f64x2.splat(0);
  let second = first;
  let column = 0;
  for (; column + 4 <= width; column += 4) {
    const near = f64x2.sub(cells.vector(column), centers.vector(column));
    const far = f64x2.sub(cells.vector(column + 2), centers.vector(column + 2));
    first = Vector.line(first, coefficients.vector(column), near);
    second = Vector.line(second, coefficients.vector(column + 2), far);
  }
  let total = Vector.sumOfLanes(f64x2.add(first, second));
  for (; column < width; column++) total += coefficients[column] * (cells[column] - centers[column]);
  return total;
}

export function evaluatePlanes(job: PlanesJob): void {
  const width = job.width;
  const planeCount = job.planeCount;
  for (let row = 0; row < job.rowCount; row++) {
    const cells = job.cells.from(row * width);
    for (let plane = 0; plane < planeCount; plane++) {
      const rise = centeredDot(cells, job.centers, job.coefficients.from(plane * width), width);
      job.decisions[row * planeCount + plane] = job.valuesAtCenter[plane] + rise;
    }
  }
}
