import { Span } from "../span";
import { Vector } from "../vectorMath";

/** Arithmetic on runs of doubles whose length is a positive multiple of 4. */
export class Run {
  @inline static dot(a: Span<f64>, b: Span<f64>, length: i32): f64 {
    let low = f64x2.splat(0);
    let high = f64x2.splat(0);
    let place = 0;
    do {
      low = Vector.line(low, a.vector(place), b.vector(place));
      high = Vector.line(high, a.vector(place + 2), b.vector(place + 2));
      place += 4;
    } while (place < length);
    return Vector.sumOfLanes(f64x2.add(low, high));
  }

  /** target += factor × source. */
  @inline static addMultiple(target: Span<f64>, factor: f64, source: Span<f64>, length: i32): void {
    const factors = f64x2.splat(factor);
    let place = 0;
    do {
      target.setVector(place, Vector.line(target.vector(place), factors, source.vector(place)));
      target.setVector(place + 2, Vector.line(target.vector(place + 2), factors, source.vector(place + 2)));
      place += 4;
    } while (place < length);
  }
}
