// How much each row sways the fit (Cook and Weisberg, "Residuals and Influence in Regression").
import { orthonormalRow } from "../solvers/leastSquares.js";
import { forEachRow } from "../solvers/rows.js";
import { isLeastSquares } from "./families.js";
import { type FittedModel, finiteOrNull, sigmaOf, trainingOf } from "./fittedModel.js";
import { linearise } from "./point.js";
import { residualsOf } from "./residuals.js";

/** A row of leverage 1 is fitted exactly whatever its y, so its residual says nothing. */
export const ONE_UP_TO_ROUNDING = 1 - 1e-10;

/** A row of `diagnostics()`: how far one fitted row lies out, and how much it moves the fit. */
export interface RowDiagnostics {
  /** The row's place in the data. */
  readonly row: number;
  readonly fitted: number;
  /** The response less its fitted value. */
  readonly residual: number;
  /** The deviance residual over its standard error: R's `rstandard`. */
  readonly standardizedResidual: number | null;
  readonly leverage: number;
  readonly cooksDistance: number | null;
}

/** Visits each row q of Q, where √W X = QR. Its squared length is the row's leverage. */
export function forEachOrthonormalRow(
  model: FittedModel,
  purpose: string,
  visit: (q: Float64Array, leverage: number, row: number) => void,
): void {
  const { sample, point } = trainingOf(model, purpose);
  const weights = isLeastSquares(sample.family) ? sample.weights : linearise(point, sample).weights;
  const { matrix } = sample;
  const q = new Float64Array(matrix.width + 1);
  forEachRow({ rows: matrix, width: matrix.width }, (cells, offset, row) => {
    orthonormalRow(model.solution, cells, offset, q);
    const rootWeight = Math.sqrt(weights?.[row] ?? 1);
    let leverage = 0;
    for (let place = 0; place < q.length; place++) {
      q[place] *= rootWeight;
      leverage += q[place] * q[place];
    }
    visit(q, Math.min(1, leverage), row);
  });
}

export function diagnoseRows(model: FittedModel): RowDiagnostics[] {
  const { sample, point, rows } = trainingOf(model, "diagnostics()");
  const [pearson, deviance] = [residualsOf(sample, point, "pearson"), residualsOf(sample, point, "deviance")];
  const sigma = sigmaOf(model);
  const diagnostics: RowDiagnostics[] = [];
  forEachOrthonormalRow(model, "diagnostics()", (_, leverage, row) => {
    const remainder = leverage > ONE_UP_TO_ROUNDING ? Number.NaN : 1 - leverage;
    diagnostics.push({
      row: rows[row],
      fitted: point.means[row],
      residual: sample.y[row] - point.means[row],
      standardizedResidual: finiteOrNull(deviance[row] / sigma / Math.sqrt(remainder)),
      leverage,
      cooksDistance: finiteOrNull(((pearson[row] / sigma / remainder) ** 2 * leverage) / model.solution.rank),
    });
  });
  return diagnostics;
}
