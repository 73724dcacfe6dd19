import type { EncodedRows } from "../formula/design.js";
import type { Line } from "../solvers/leastSquares.js";

function addCentered(total: Float64Array, values: Float64Array, center: number, coefficient: number): void {
  for (let row = 0; row < total.length; row++) total[row] += coefficient * (values[row] - center);
}

/** η for every row. It goes column by column, as the variables are stored. */
export function linearPredictor(line: Line, { matrix, offset }: EncodedRows): Float64Array {
  const eta = offset ? offset.slice() : new Float64Array(matrix.rowCount);
  const scratch = new Float64Array(matrix.rowCount);
  for (let column = 0; column < matrix.width; column++) {
    addCentered(eta, matrix.column(column, scratch), line.centers[column], line.coefficients[column]);
  }
  for (let row = 0; row < eta.length; row++) eta[row] += line.valueAtCenters;
  return eta;
}
