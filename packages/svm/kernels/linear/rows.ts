// All that the linear solver asks of X, dense or sparse.
import { addTile, TILE } from "@ml/core/kernels/linalg/tile";
import { Run } from "@ml/core/kernels/solvers/runs";
import { SparseRows } from "@ml/core/kernels/solvers/sparse";
import { Span } from "@ml/core/kernels/span";

/** So many rows go through the tiles of an outer product at once. */
export const OUTER_ROWS: i32 = 48;

/** Up to this length, adding four rows at once costs less than picking out those that count. */
const SHORT_ROW: i32 = 16;

/**
 * Rows that end in a 1 for the intercept. Dense ones, and all vectors, then have zeros up to `stride`, a multiple
 * of 4. Rows of zeros follow the dense ones, up to a multiple of 4.
 */
@unmanaged
export class Rows {
  isSparse: bool;
  cells: Span<f64>;
  sparse: SparseRows;
  count: i32;
  stride: i32;
  interceptColumn: i32;

  @inline dot(row: i32, vector: Span<f64>): f64 {
    if (this.isSparse) return this.sparse.dot(row, vector);
    return Run.dot(this.cells.from(row * this.stride), vector, this.stride);
  }

  /** Without the intercept's 1. */
  @inline squaredNorm(row: i32): f64 {
    if (!this.isSparse) return max(0, this.dot(row, this.cells.from(row * this.stride)) - 1);
    const values = this.sparse.values;
    let total: f64 = 0;
    for (let cell = this.sparse.rowStarts[row]; cell < this.sparse.rowStarts[row + 1] - 1; cell++)
      total += values[cell] * values[cell];
    return total;
  }

  /** vector += factor × row. */
  @inline addTo(vector: Span<f64>, factor: f64, row: i32): void {
    if (this.isSparse) this.sparse.addTo(vector, factor, row);
    else Run.addMultiple(vector, factor, this.cells.from(row * this.stride), this.stride);
  }

  /** products = X × vector. */
  multiply(vector: Span<f64>, products: Span<f64>): void {
    const count = this.count;
    if (this.isSparse) {
      const sparse = this.sparse;
      for (let row = 0; row < count; row++) products[row] = sparse.dot(row, vector);
      return;
    }
    const cells = this.cells;
    const stride = this.stride;
    for (let row = 0; row < count; row += 4)
      Run.dotFour(cells.from(row * stride), vector, stride, products.from(row));
  }

  /** vector += Xᵀ × factors. Many factors may be 0. */
  addWeighted(vector: Span<f64>, factors: Span<f64>): void {
    const count = this.count;
    const stride = this.stride;
    const leastTogether = this.isSparse ? i32.MAX_VALUE : stride <= SHORT_ROW ? 1 : 3;
    const zeros = f64x2.splat(0);
    for (let first = 0; first < count; first += 4) {
      const four = factors.from(first);
      let used =
        i64x2.bitmask(f64x2.ne(four.vector(0), zeros)) |
        (i64x2.bitmask(f64x2.ne(four.vector(2), zeros)) << 2);
      if (popcnt(used) >= leastTogether) Run.addFour(vector, four, this.cells.from(first * stride), stride);
      else for (; used; used &= used - 1) this.addTo(vector, four[ctz(used)], first + ctz(used));
    }
  }

  addSparseSquare(square: Span<f64>, factor: f64, row: i32): void {
    const sparse = this.sparse;
    for (let cell = sparse.rowStarts[row]; cell < sparse.rowStarts[row + 1]; cell++)
      sparse.addTo(square.from(sparse.columns[cell] * this.stride), factor * sparse.values[cell], row);
  }

  /** The upper triangle of square += Σ factorₖ xₖ xₖᵀ, for up to OUTER_ROWS rows. `panels` has room for them twice. */
  addOuterProducts(
    square: Span<f64>,
    rows: Span<i32>,
    factors: Span<f64>,
    count: i32,
    panels: Span<f64>,
  ): void {
    const stride = this.stride;
    if (this.isSparse) {
      for (let listed = 0; listed < count; listed++)
        this.addSparseSquare(square, factors[listed], rows[listed]);
      return;
    }
    const scaledPanels = panels.from(count * stride);
    for (let listed = 0; listed < count; listed++) {
      const row = this.cells.from(rows[listed] * stride);
      const factor = f64x2.splat(factors[listed]);
      for (let column = 0; column < stride; column += TILE) {
        const place = column * count + listed * TILE;
        panels.setVector(place, row.vector(column));
        panels.setVector(place + 2, row.vector(column + 2));
        scaledPanels.setVector(place, f64x2.mul(factor, row.vector(column)));
        scaledPanels.setVector(place + 2, f64x2.mul(factor, row.vector(column + 2)));
      }
    }
    for (let top = 0; top < stride; top += TILE) {
      for (let left = top; left < stride; left += TILE) {
        const corner = square.from(top * stride + left);
        addTile(scaledPanels.from(top * count), panels.from(left * count), count, corner, stride);
      }
    }
  }
}
