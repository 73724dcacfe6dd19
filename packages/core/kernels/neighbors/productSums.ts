// Squared distances as |a|² + |b|² − 2 a·b. On wide rows that takes half the time of differences, but it
// loses precision where two rows are near each other and far from the origin, so it checks for that.
import { Span } from "../span";

/** `sumsByProducts` works on this many rows at once, and so reads and writes up to 15 places too many. */
export const PRODUCT_STEP: i32 = 16;
/** A result that is at least this share of |a|² + |b|² has lost at most 8 of its 53 bits. */
const LEAST_SHARE: f64 = 1.0 / 256;

function addProduct(sums: v128, value: v128, cells: v128): v128 {
  return f64x2.add(sums, f64x2.mul(value, cells));
}

function multiplyBlock(
  point: Span<f64>,
  block: Span<f64>,
  rowCount: i32,
  width: i32,
  products: Span<f64>,
): void {
  const end = point.from(width);
  for (let row = 0; row < rowCount; row += PRODUCT_STEP) {
    let sums0 = f64x2.splat(0);
    let sums2 = sums0;
    let sums4 = sums0;
    let sums6 = sums0;
    let sums8 = sums0;
    let sums10 = sums0;
    let sums12 = sums0;
    let sums14 = sums0;
    let cells = block.from(row);
    let coordinate = point;
    do {
      const value = v128.load64_splat(changetype<usize>(coordinate));
      sums0 = addProduct(sums0, value, cells.vector(0));
      sums2 = addProduct(sums2, value, cells.vector(2));
      sums4 = addProduct(sums4, value, cells.vector(4));
      sums6 = addProduct(sums6, value, cells.vector(6));
      // This exit is never taken. Without it V8 loads all the cells first, and runs out of registers.
      if (coordinate === end) break;
      sums8 = addProduct(sums8, value, cells.vector(8));
      sums10 = addProduct(sums10, value, cells.vector(10));
      sums12 = addProduct(sums12, value, cells.vector(12));
      sums14 = addProduct(sums14, value, cells.vector(14));
      cells = cells.from(rowCount);
      coordinate = coordinate.from(1);
    } while (coordinate !== end);
    const into = products.from(row);
    into.setVector(0, sums0);
    into.setVector(2, sums2);
    into.setVector(4, sums4);
    into.setVector(6, sums6);
    into.setVector(8, sums8);
    into.setVector(10, sums10);
    into.setVector(12, sums12);
    into.setVector(14, sums14);
  }
}

/** As `squaredSums`, given the squared lengths of the point and the rows. It tells whether all are accurate. */
export function sumsByProducts(
  point: Span<f64>,
  pointSquare: f64,
  block: Span<f64>,
  rowSquares: Span<f64>,
  rowCount: i32,
  width: i32,
  sums: Span<f64>,
): bool {
  multiplyBlock(point, block, rowCount, width, sums);
  for (let row = 0; row < rowCount; row++) {
    const squares = pointSquare + rowSquares[row];
    sums[row] = squares - 2 * sums[row];
    if (sums[row] < LEAST_SHARE * squares) return false;
  }
  return true;
}
