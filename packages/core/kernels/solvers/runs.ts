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

  /** The products of a vector with four runs that follow one another. */
  @inline static dotFour(runs: Span<f64>, vector: Span<f64>, length: i32, products: Span<f64>): void {
    const end = runs.from(length);
    let first = f64x2.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    do {
      const pair = vector.vector(0);
      first = Vector.line(first, pair, runs.vector(0));
      second = Vector.line(second, pair, runs.vector(length));
      third = Vector.line(third, pair, runs.vector(2 * length));
      fourth = Vector.line(fourth, pair, runs.vector(3 * length));
      vector = vector.from(2);
      runs = runs.from(2);
    } while (runs !== end);
    products.setVector(0, f64x2.add(Vector.firsts(first, second), Vector.seconds(first, second)));
    products.setVector(2, f64x2.add(Vector.firsts(third, fourth), Vector.seconds(third, fourth)));
  }

  /** target += Σ factor × run, over four runs that follow one another. */
  @inline static addFour(target: Span<f64>, factors: Span<f64>, runs: Span<f64>, length: i32): void {
    const end = runs.from(length);
    const first = f64x2.splat(factors[0]);
    const second = f64x2.splat(factors[1]);
    const third = f64x2.splat(factors[2]);
    const fourth = f64x2.splat(factors[3]);
    do {
      const upper = Vector.line(f64x2.mul(first, runs.vector(0)), second, runs.vector(length));
      const lower = Vector.line(f64x2.mul(third, runs.vector(2 * length)), fourth, runs.vector(3 * length));
      target.setVector(0, f64x2.add(target.vector(0), f64x2.add(upper, lower)));
      target = target.from(2);
      runs = runs.from(2);
    } while (runs !== end);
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
