import { sum } from "@ml/core/authoring";
import type { Line } from "@ml/core/solvers";
import type { Band } from "../formula/bands.js";
import type { EncodedRows } from "../formula/design.js";
import { type ModelMatrix, productOf } from "../formula/modelMatrix.js";

function addOne(total: Float64Array, values: Float64Array, center: number, coefficient: number): void {
  for (let row = 0; row < total.length; row++) total[row] += coefficient * (values[row] - center);
}

function addFour(
  total: Float64Array,
  { first, columns }: Extract<Band, { kind: "four" }>,
  { centers, coefficients }: Line,
): void {
  const { 0: a, 1: b, 2: c, 3: d } = columns;
  const centerA = centers[first];
  const centerB = centers[first + 1];
  const centerC = centers[first + 2];
  const centerD = centers[first + 3];
  const slopeA = coefficients[first];
  const slopeB = coefficients[first + 1];
  const slopeC = coefficients[first + 2];
  const slopeD = coefficients[first + 3];
  for (let row = 0; row < total.length; row++) {
    total[row] +=
      slopeA * (a[row] - centerA) +
      slopeB * (b[row] - centerB) +
      (slopeC * (c[row] - centerC) + slopeD * (d[row] - centerD));
  }
}

/** Σ β (indicator − center) is the coefficient of the row's own level, if it has one, less Σ β center. */
function addLevels(
  total: Float64Array,
  { first, width, codes, firstLevel }: Extract<Band, { kind: "levels" }>,
  { centers, coefficients }: Line,
): void {
  let atCenters = 0;
  for (let column = first; column < first + width; column++)
    atCenters += coefficients[column] * centers[column];
  for (let row = 0; row < total.length; row++) {
    const column = codes[row] - firstLevel;
    total[row] += (column >= 0 && column < width ? coefficients[first + (column | 0)] : 0) - atCenters;
  }
}

/** η for every row. It goes column by column, as the variables are stored. */
export function linearPredictor(line: Line, { matrix, offset }: EncodedRows): Float64Array {
  const eta = offset ? offset.slice() : new Float64Array(matrix.rowCount);
  let scratch: Float64Array | undefined;
  for (const band of matrix.bands) {
    const { first } = band;
    if (band.kind === "four") addFour(eta, band, line);
    else if (band.kind === "levels") addLevels(eta, band, line);
    else {
      scratch ??= new Float64Array(matrix.rowCount);
      addOne(eta, productOf(band.multiplicands, scratch), line.centers[first], line.coefficients[first]);
    }
  }
  for (let row = 0; row < eta.length; row++) eta[row] += line.valueAtCenters;
  return eta;
}

function centeredDot(values: Float64Array, center: number, factors: Float64Array): number {
  let even = 0;
  let odd = 0;
  let row = factors.length & 1;
  if (row === 1) even = factors[0] * (values[0] - center);
  for (; row < factors.length; row += 2) {
    even += factors[row] * (values[row] - center);
    odd += factors[row + 1] * (values[row + 1] - center);
  }
  return even + odd;
}

/** [1, X − centers]ᵀ × factors: the transpose of `linearPredictor`. */
export function transposedProduct(
  matrix: ModelMatrix,
  centers: Float64Array,
  factors: Float64Array,
): Float64Array {
  const products = new Float64Array(matrix.width + 1);
  const scratch = new Float64Array(matrix.rowCount);
  products[0] = sum(factors);
  for (const band of matrix.bands) {
    const { first, width } = band;
    const own = products.subarray(first + 1, first + 1 + width);
    if (band.kind === "levels") {
      for (let column = 0; column < width; column++) own[column] = -centers[first + column] * products[0];
      for (let row = 0; row < factors.length; row++) {
        const column = band.codes[row] - band.firstLevel;
        if (column >= 0 && column < width) own[column | 0] += factors[row];
      }
    } else {
      const columns = band.kind === "four" ? band.columns : [productOf(band.multiplicands, scratch)];
      own.set(columns.map((values, column) => centeredDot(values, centers[first + column], factors)));
    }
  }
  return products;
}
