// What every solver is given, and what it gives back.
import type { DesignRows } from "@ml/core/authoring";
import type { Decomposition, VectorCount } from "@ml/core/linalg";
import { type Columns, type Moments, requireUsable, totalVariance, withScales } from "../columns.js";
import { isShare, type PcaOptions, type PcaSolver } from "../options.js";

export interface Problem {
  readonly rows: DesignRows;
  readonly weights: Float64Array | undefined;
  readonly totalWeight: number;
  readonly options: PcaOptions;
  /** It throws if the fit has been aborted. */
  report(completed: number, total: number): void;
}

/** The eigenvalues of the scaled columns' covariance (divisor n), and the eigenvectors that are kept. */
export interface Solution extends Decomposition {
  readonly columns: Columns;
  /** The error of an eigenvalue whose vector is not kept, where it is more than a double's rounding. */
  readonly valueError?: number;
  readonly solver: PcaSolver;
  readonly converged: boolean;
}

export function columnsFrom(moments: Moments, { rows, options }: Problem): Columns {
  requireUsable(moments, rows.design, options.scale);
  return withScales(moments, options.scale);
}

export const mostComponents = (rows: DesignRows) => Math.min(rows.rowCount, rows.design.width);

export function componentCount({ rows, options: { nComponents } }: Problem, columns: Columns): VectorCount {
  const most = mostComponents(rows);
  if (!isShare(nComponents)) return nComponents ?? most;
  return (eigenvalues) => {
    let lacking = nComponents * totalVariance(columns);
    let count = 0;
    while (count < most && lacking >= 0) lacking -= eigenvalues[count++];
    return count;
  };
}

/** The eigenvalues of AᵀA are the squares of the singular values of A. */
export function squared({ values, vectors }: Decomposition): Decomposition {
  return { values: values.map((value) => value * value), vectors };
}
