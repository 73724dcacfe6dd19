// K(x, z) of one row x with many points z. Fitting and predicting both spend most of their time here.
import { Span } from "@ml/core/kernels/span";
import { Vector } from "@ml/core/kernels/vectorMath";

export const LINEAR: i32 = 0;
export const POLYNOMIAL: i32 = 1;
export const RADIAL: i32 = 2;
export const SIGMOID: i32 = 3;

/** Points are evaluated in runs whose start and length are multiples of this. */
export const POINT_MULTIPLE: i32 = 16;

/**
 * Points are stored in panels: a cache line holds one column of 16 floats or 8 doubles, and the
 * next line their next column. So each lane of a vector works on its own point, with no shuffling.
 */
const PANEL_BYTES: i32 = 64;

/** Lower exponents would give denormal numbers, which are slow. The kernel is 0 to working precision there. */
const LOWEST_EXPONENT: f64 = -80;

@unmanaged
export class KernelFunction {
  kind: i32;
  degree: i32;
  gamma: f64;
  coef0: f64;
  width: i32;
  /** Whether points and kernel values are floats, and not doubles. Only for the radial kernel. */
  single: bool;
  /** How many doubles of scratch space a thread needs: for a chunk's values, and then for `evaluate`. */
  scratchLength: i32;

  @inline bytesOf(count: i32): i32 {
    return count << (this.single ? 2 : 3);
  }

  /** Floats have one more column, for -|z|² / 2. */
  @inline bytesOfPoints(count: i32): i32 {
    return this.bytesOf(count * (this.width + <i32>this.single));
  }

  /** Puts a row at a place among the points. */
  @inline pack(row: Span<f64>, points: Span<u8>, place: i32): void {
    if (this.single) packFloats(row, points.as<f32>(), place, this.width);
    else packDoubles(row, points.as<f64>(), place, this.width);
  }
}

/** Kernel values as doubles, however they are stored. */
export class Values {
  @inline static pair<T>(values: Span<T>, index: i32): v128 {
    if (sizeof<T>() === 8) return values.vector(index);
    return f64x2.promote_low_f32x4(v128.load64_zero(changetype<usize>(values.from(index))));
  }

  @inline static at<T>(values: Span<T>, index: i32): f64 {
    return sizeof<T>() === 8 ? values.as<f64>()[index] : <f64>values.as<f32>()[index];
  }
}

function packDoubles(row: Span<f64>, points: Span<f64>, place: i32, width: i32): void {
  const lanes = PANEL_BYTES / 8;
  const point = points.from((place & -lanes) * width + (place % lanes));
  for (let column = 0; column < width; column++) point[column * lanes] = row[column];
}

function packFloats(row: Span<f64>, points: Span<f32>, place: i32, width: i32): void {
  const lanes = PANEL_BYTES / 4;
  const point = points.from((place & -lanes) * (width + 1) + (place % lanes));
  let squaredNorm: f64 = 0;
  for (let column = 0; column < width; column++) {
    point[column * lanes] = <f32>row[column];
    squaredNorm += row[column] * row[column];
  }
  point[width * lanes] = <f32>(-0.5 * squaredNorm);
}

/** Copies a row as floats, with a 1 to meet the points' last column. Gives its squared norm. */
function narrowRow(row: Span<f64>, floats: Span<f32>, width: i32): f64 {
  let squares = f64x2.splat(0);
  for (let column = 0; column + 1 < width; column += 2) {
    const pair = row.vector(column);
    floats.setVector(column, f32x4.demote_f64x2_zero(pair));
    squares = Vector.line(squares, pair, pair);
  }
  const last = row[width - 1];
  floats[width - 1] = <f32>last;
  floats[width] = 1;
  return Vector.sumOfLanes(squares) + (width & 1 ? last * last : 0);
}

class Panels {
  @inline static term<T>(sum: v128, x: v128, z: v128, isDistance: bool): v128 {
    if (!isDistance) return v128.add<T>(sum, v128.mul<T>(x, z));
    const difference = v128.sub<T>(z, x);
    return v128.add<T>(sum, v128.mul<T>(difference, difference));
  }

  /** |x - z|² or x · z, for each point z. */
  @inline static compare<T>(
    row: Span<T>,
    width: i32,
    points: Span<u8>,
    count: i32,
    values: Span<u8>,
    isDistance: bool,
  ): void {
    const rowEnd = row.from(width);
    const valuesEnd = values.from(count * <i32>sizeof<T>());
    let line = points;
    let output = values;
    do {
      let first = f64x2.splat(0);
      let second = first;
      let third = first;
      let fourth = first;
      let cell = row;
      do {
        const x = v128.load_splat<T>(changetype<usize>(cell));
        first = Panels.term<T>(first, x, line.vector(0), isDistance);
        second = Panels.term<T>(second, x, line.vector(16), isDistance);
        third = Panels.term<T>(third, x, line.vector(32), isDistance);
        fourth = Panels.term<T>(fourth, x, line.vector(48), isDistance);
        line = line.from(PANEL_BYTES);
        cell = cell.from(1);
      } while (cell !== rowEnd);
      output.setVector(0, first);
      output.setVector(16, second);
      output.setVector(32, third);
      output.setVector(48, fourth);
      output = output.from(PANEL_BYTES);
    } while (output !== valuesEnd);
  }
}

/**
 * exp(-γ |x - z|²), from the products x · z - |z|² / 2. It is 2ᵏ eʳ with |r| ≤ ln 2 / 2, and eʳ comes
 * from its Taylor series.
 */
function radialOfFloats(products: Span<f32>, count: i32, gamma: f64, squaredNorm: f64): void {
  const slope = <f32>(2 * gamma);
  const intercept = <f32>(-gamma * squaredNorm);
  // Adding 1.5 × 2²³ rounds a float to a whole number, and leaves that number in its low bits.
  const rounder = f32x4.splat(12582912);
  let place = 0;
  do {
    const exponent = floatLine(intercept, slope, products.vector(place));
    const x = f32x4.pmax(f32x4.splat(<f32>LOWEST_EXPONENT), exponent);
    const rounded = f32x4.add(f32x4.mul(x, f32x4.splat(<f32>Math.LOG2E)), rounder);
    const r = f32x4.sub(x, f32x4.mul(f32x4.sub(rounded, rounder), f32x4.splat(<f32>Math.LN2)));
    const r2 = f32x4.mul(r, r);
    const high = f32x4.add(floatLine(1.0 / 24, 1.0 / 120, r), f32x4.mul(r2, f32x4.splat(1.0 / 720)));
    const middle = f32x4.add(floatLine(1.0 / 2, 1.0 / 6, r), f32x4.mul(r2, high));
    const series = f32x4.add(f32x4.splat(1), f32x4.add(r, f32x4.mul(r2, middle)));
    products.setVector(place, i32x4.add(series, i32x4.shl(rounded, 23)));
    place += 4;
  } while (place < count);
}

function floatLine(intercept: f32, slope: f32, x: v128): v128 {
  return f32x4.add(f32x4.splat(intercept), f32x4.mul(f32x4.splat(slope), x));
}

function radialOfDoubles(distances: Span<f64>, count: i32, gamma: f64): void {
  let place = 0;
  do {
    const exponent = f64x2.mul(distances.vector(place), f64x2.splat(-gamma));
    distances.setVector(place, Vector.exp(f64x2.pmax(f64x2.splat(LOWEST_EXPONENT), exponent)));
    place += 2;
  } while (place < count);
}

/** (γ p + c)ᵈ, by repeated squaring. */
function polynomialOf(products: Span<f64>, count: i32, kernel: KernelFunction): void {
  const gamma = f64x2.splat(kernel.gamma);
  const coef0 = f64x2.splat(kernel.coef0);
  const degree = kernel.degree;
  for (let place = 0; place < count; place += 2) {
    let square = Vector.line(coef0, gamma, products.vector(place));
    let power = degree & 1 ? square : f64x2.splat(1);
    for (let bits = degree >> 1; bits > 0; bits >>= 1) {
      square = f64x2.mul(square, square);
      if (bits & 1) power = f64x2.mul(power, square);
    }
    products.setVector(place, power);
  }
}

/** tanh(γ p + c), where tanh t = 1 - 2 / (e²ᵗ + 1). */
function sigmoidOf(products: Span<f64>, count: i32, gamma: f64, coef0: f64): void {
  const one = f64x2.splat(1);
  let place = 0;
  do {
    const twice = Vector.line(f64x2.splat(2 * coef0), f64x2.splat(2 * gamma), products.vector(place));
    products.setVector(place, f64x2.sub(one, f64x2.div(f64x2.splat(2), f64x2.add(Vector.exp(twice), one))));
    place += 2;
  } while (place < count);
}

/** Turns squared distances (for the radial kernel) or dot products into kernel values. */
export function applyKernel(kernel: KernelFunction, values: Span<f64>, count: i32): void {
  if (kernel.kind === RADIAL) radialOfDoubles(values, count, kernel.gamma);
  else if (kernel.kind === POLYNOMIAL) polynomialOf(values, count, kernel);
  else if (kernel.kind === SIGMOID) sigmoidOf(values, count, kernel.gamma, kernel.coef0);
}

/**
 * Writes the kernel values of `row` with `count` points, from the point `start` on. In doubles, distances
 * come from differences and are safe at any offset. Floats are for rows near the origin, where the
 * cheaper |x|² - 2 x · z + |z|² does not cancel. `scratch` has room for the row and four more floats.
 */
export function evaluate(
  kernel: KernelFunction,
  row: Span<f64>,
  points: Span<u8>,
  start: i32,
  count: i32,
  values: Span<u8>,
  scratch: Span<f32>,
): void {
  const width = kernel.width;
  const run = points.from(kernel.bytesOfPoints(start));
  if (kernel.single) {
    const squaredNorm = narrowRow(row, scratch, width);
    Panels.compare<f32>(scratch, width + 1, run, count, values, false);
    radialOfFloats(values.as<f32>(), count, kernel.gamma, squaredNorm);
    return;
  }
  if (kernel.kind === RADIAL) Panels.compare<f64>(row, width, run, count, values, true);
  else Panels.compare<f64>(row, width, run, count, values, false);
  applyKernel(kernel, values.as<f64>(), count);
}
