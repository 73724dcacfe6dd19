// Squared distances as |a|² + |b|² − 2 a·b. On wide rows that takes a third of the time of differences, but it
// loses precision where two rows are near each other and far from the origin, so it checks for that.
import { addTile, packPanel, TILE } from "../linalg/tile";
import { Span } from "../span";

/** A result that is at least this share of |a|² + |b|² has lost at most 8 of its 53 bits. */
const LEAST_SHARE: f64 = 1.0 / 256;

/** Packs rows that lie one after another into panels. */
export function packRows(cells: Span<f64>, rowCount: i32, width: i32, panels: Span<f64>): void {
  for (let row = 0; row < rowCount; row += TILE)
    packPanel<f64>(cells.from(row * width), rowCount - row, width, width, 1, 1, panels.from(row * width));
}

/** The products of one panel's rows with `rowCount` packed rows. Those of each are `stride` apart. */
export function multiplyPanel(
  panel: Span<f64>,
  panels: Span<f64>,
  rowCount: i32,
  width: i32,
  products: Span<f64>,
  stride: i32,
): void {
  for (let place = 0; place < TILE * stride; place += 2) products.setVector(place, f64x2.splat(0));
  for (let row = 0; row < rowCount; row += TILE)
    addTile<f64>(panel, panels.from(row * width), width, products.from(row), stride);
}

/** As `squaredSums`, given a point's products with the rows, and their squared lengths. It tells whether all are accurate. */
export function sumsFromProducts(
  products: Span<f64>,
  pointSquare: f64,
  rowSquares: Span<f64>,
  rowCount: i32,
  sums: Span<f64>,
): bool {
  for (let row = 0; row < rowCount; row++) {
    const squares = pointSquare + rowSquares[row];
    sums[row] = squares - 2 * products[row];
    if (sums[row] < LEAST_SHARE * squares) return false;
  }
  return true;
}
