import { Span } from "@ml/core/kernels/span";

/** Maps a cell x to (x − origin) × factor. */
@unmanaged
export class Frame {
  width: i32;
  origin: Span<f64>;
  factor: f64;

  /** Moves rows into the frame, in place, and gives the greatest magnitude among their cells. */
  enter(cells: Span<f64>, rowCount: i32): f64 {
    const width = this.width;
    const origin = this.origin;
    const factor = f64x2.splat(this.factor);
    let greatest = f64x2.splat(0);
    for (let row = 0; row < rowCount; row++) {
      const point = cells.from(row * width);
      let column = 0;
      for (; column + 1 < width; column += 2) {
        const pair = f64x2.mul(f64x2.sub(point.vector(column), origin.vector(column)), factor);
        point.setVector(column, pair);
        greatest = f64x2.pmax(greatest, f64x2.abs(pair));
      }
      if (column < width) {
        point[column] = (point[column] - origin[column]) * this.factor;
        greatest = f64x2.pmax(greatest, f64x2.splat(abs(point[column])));
      }
    }
    return max(f64x2.extract_lane(greatest, 0), f64x2.extract_lane(greatest, 1));
  }
}
