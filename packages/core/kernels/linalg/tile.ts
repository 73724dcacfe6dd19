// The heart of every dense product, after Goto and van de Geijn (2008). Operands are first packed into
// panels: a few lines of a matrix, interleaved, so that step k of a product reads two adjacent vectors.
// T is f64, with 4 lines in a panel, or f32, with 8.
import { Span } from "../span";
import { Vector } from "../vectorMath";

/** A tile of 4 rows of two vectors takes 8 vector registers, and its operands 6: all that V8 has. */
export const TILE: i32 = 4;
export const PANEL_BYTES: i32 = 32;
/** The panels of so many lines stay in the second-level cache while the other operand's panels pass by. */
export const STRIPE: i32 = 8 * TILE;

export class Panel {
  @inline static lines<T>(): i32 {
    return PANEL_BYTES / <i32>sizeof<T>();
  }

  /** How many lines one vector holds. */
  @inline static lanes<T>(): i32 {
    return Panel.lines<T>() / 2;
  }

  @inline static addProduct<T>(sums: v128, a: v128, b: v128): v128 {
    return v128.add<T>(sums, v128.mul<T>(a, b));
  }

  @inline static addToRow<T>(row: Span<T>, low: v128, high: v128): void {
    row.setVector(0, v128.add<T>(row.vector(0), low));
    row.setVector(Panel.lanes<T>(), v128.add<T>(row.vector(Panel.lanes<T>()), high));
  }

  /** Four doubles as 32-bit numbers. */
  @inline static narrowed(low: v128, high: v128): v128 {
    return Vector.firsts(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high));
  }

  /** Two 32-bit numbers as doubles. */
  @inline static widened(pair: Span<f32>): v128 {
    return f64x2.promote_low_f32x4(v128.load64_zero(changetype<usize>(pair)));
  }

  /** Writes a vector of each of four lines into successive steps of a panel. */
  @inline static interleave<T>(a: v128, b: v128, c: v128, d: v128, panel: Span<T>): void {
    if (sizeof<T>() === 4) {
      const earlyAb = f32x4.shuffle(a, b, 0, 4, 1, 5);
      const earlyCd = f32x4.shuffle(c, d, 0, 4, 1, 5);
      const lateAb = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const lateCd = f32x4.shuffle(c, d, 2, 6, 3, 7);
      panel.setVector(0, Vector.firsts(earlyAb, earlyCd));
      panel.setVector(8, Vector.seconds(earlyAb, earlyCd));
      panel.setVector(16, Vector.firsts(lateAb, lateCd));
      panel.setVector(24, Vector.seconds(lateAb, lateCd));
    } else {
      panel.setVector(0, Vector.firsts(a, b));
      panel.setVector(2, Vector.firsts(c, d));
      panel.setVector(4, Vector.seconds(a, b));
      panel.setVector(6, Vector.seconds(c, d));
    }
  }
}

/** Where a line starts, among panels of the given depth that lie one after another. */
export function lineOf<T>(panels: Span<T>, line: i32, depth: i32): Span<T> {
  const lane = line & (Panel.lines<T>() - 1);
  return panels.from((line - lane) * depth + lane);
}

/**
 * out[i][j] += Σₖ left[k][i] · right[k][j], for TILE lines i of one panel and all lines j of another. `depth` is at least 1.
 *
 * A step is 22 instructions, and a processor starts about 24 in the time that their arithmetic takes. That leaves
 * no room for a loop around each, so the same step is written four times.
 */
export function addTile<T>(left: Span<T>, right: Span<T>, depth: i32, out: Span<T>, stride: i32): void {
  const lines = Panel.lines<T>();
  const lanes = Panel.lanes<T>();
  let low0 = f64x2.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  // Advancing before each step, and not after it, saves V8 from copying the addresses.
  left = left.from(-lines);
  right = right.from(-4 * lines);
  const last = left.from(lines * depth);
  while (true) {
    right = right.from(4 * lines);
    left = left.from(lines);
    let low = right.vector(0);
    let high = right.vector(lanes);
    let factor = v128.load_splat<T>(changetype<usize>(left), 0);
    low0 = Panel.addProduct<T>(low0, factor, low);
    high0 = Panel.addProduct<T>(high0, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), sizeof<T>());
    low1 = Panel.addProduct<T>(low1, factor, low);
    high1 = Panel.addProduct<T>(high1, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 2 * sizeof<T>());
    low2 = Panel.addProduct<T>(low2, factor, low);
    high2 = Panel.addProduct<T>(high2, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 3 * sizeof<T>());
    low3 = Panel.addProduct<T>(low3, factor, low);
    high3 = Panel.addProduct<T>(high3, factor, high);
    if (left === last) break;

    left = left.from(lines);
    low = right.vector(2 * lanes);
    high = right.vector(3 * lanes);
    factor = v128.load_splat<T>(changetype<usize>(left), 0);
    low0 = Panel.addProduct<T>(low0, factor, low);
    high0 = Panel.addProduct<T>(high0, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), sizeof<T>());
    low1 = Panel.addProduct<T>(low1, factor, low);
    high1 = Panel.addProduct<T>(high1, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 2 * sizeof<T>());
    low2 = Panel.addProduct<T>(low2, factor, low);
    high2 = Panel.addProduct<T>(high2, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 3 * sizeof<T>());
    low3 = Panel.addProduct<T>(low3, factor, low);
    high3 = Panel.addProduct<T>(high3, factor, high);
    if (left === last) break;

    left = left.from(lines);
    low = right.vector(4 * lanes);
    high = right.vector(5 * lanes);
    factor = v128.load_splat<T>(changetype<usize>(left), 0);
    low0 = Panel.addProduct<T>(low0, factor, low);
    high0 = Panel.addProduct<T>(high0, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), sizeof<T>());
    low1 = Panel.addProduct<T>(low1, factor, low);
    high1 = Panel.addProduct<T>(high1, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 2 * sizeof<T>());
    low2 = Panel.addProduct<T>(low2, factor, low);
    high2 = Panel.addProduct<T>(high2, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 3 * sizeof<T>());
    low3 = Panel.addProduct<T>(low3, factor, low);
    high3 = Panel.addProduct<T>(high3, factor, high);
    if (left === last) break;

    left = left.from(lines);
    low = right.vector(6 * lanes);
    high = right.vector(7 * lanes);
    factor = v128.load_splat<T>(changetype<usize>(left), 0);
    low0 = Panel.addProduct<T>(low0, factor, low);
    high0 = Panel.addProduct<T>(high0, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), sizeof<T>());
    low1 = Panel.addProduct<T>(low1, factor, low);
    high1 = Panel.addProduct<T>(high1, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 2 * sizeof<T>());
    low2 = Panel.addProduct<T>(low2, factor, low);
    high2 = Panel.addProduct<T>(high2, factor, high);
    factor = v128.load_splat<T>(changetype<usize>(left), 3 * sizeof<T>());
    low3 = Panel.addProduct<T>(low3, factor, low);
    high3 = Panel.addProduct<T>(high3, factor, high);
    if (left !== last) continue;

    if (depth > 0) break;
    // Never reached. Using the sums in pairs makes V8 emit two multiplications and then two additions. If they
    // alternate, AMD's processors leave arithmetic units idle, and take a fifth longer.
    out.setVector(0, v128.add<T>(low0, high0));
    out.setVector(lanes, v128.add<T>(low1, high1));
    out.setVector(2 * lanes, v128.add<T>(low2, high2));
    out.setVector(3 * lanes, v128.add<T>(low3, high3));
  }
  Panel.addToRow<T>(out, low0, high0);
  Panel.addToRow<T>(out.from(stride), low1, high1);
  Panel.addToRow<T>(out.from(2 * stride), low2, high2);
  Panel.addToRow<T>(out.from(3 * stride), low3, high3);
}

/**
 * out[j] = Σₖ left[k · step] · right[k][j], for one line and all lines j of two panels, with the
 * bits that `addTile` would give. One panel alone would leave each addition waiting for the last.
 */
export function multiplyLine<T>(
  left: Span<T>,
  step: i32,
  first: Span<T>,
  second: Span<T>,
  depth: i32,
  out: Span<T>,
): void {
  const lanes = Panel.lanes<T>();
  let firstLow = f64x2.splat(0);
  let firstHigh = firstLow;
  let secondLow = firstLow;
  let secondHigh = firstLow;
  const end = first.from(Panel.lines<T>() * depth);
  do {
    const factor = v128.load_splat<T>(changetype<usize>(left));
    firstLow = Panel.addProduct<T>(firstLow, factor, first.vector(0));
    firstHigh = Panel.addProduct<T>(firstHigh, factor, first.vector(lanes));
    secondLow = Panel.addProduct<T>(secondLow, factor, second.vector(0));
    secondHigh = Panel.addProduct<T>(secondHigh, factor, second.vector(lanes));
    left = left.from(step);
    first = first.from(Panel.lines<T>());
    second = second.from(Panel.lines<T>());
  } while (first !== end);
  out.setVector(0, firstLow);
  out.setVector(lanes, firstHigh);
  out.setVector(2 * lanes, secondLow);
  out.setVector(3 * lanes, secondHigh);
}

/** Gives a tile of zeros in `room`, with a stride of one panel. */
export function emptyTile<T>(room: Span<T>): Span<T> {
  for (let cell = 0; cell < TILE * Panel.lines<T>(); cell += Panel.lanes<T>())
    room.setVector(cell, f64x2.splat(0));
  return room;
}

/**
 * panel[k][i] = factor · source[i · lineStride + k · depthStride], for `lineCount` lines. If they
 * do not fill the panel, the last is repeated, and its extra products are for the caller to ignore.
 */
export function packPanel<T>(
  source: Span<T>,
  lineCount: i32,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
  factor: f64,
  panel: Span<T>,
): void {
  const factors = sizeof<T>() === 4 ? f32x4.splat(<f32>factor) : f64x2.splat(factor);
  if (lineStride === 1 && lineCount >= Panel.lines<T>()) {
    packAdjacentLines<T>(source, depth, depthStride, factors, panel);
    return;
  }
  for (let line = 0; line < Panel.lines<T>(); line += TILE) {
    const first = min(line, lineCount - 1);
    const lines = source.from(first * lineStride);
    packFourLines<T>(lines, lineCount - first, lineStride, depth, depthStride, factors, panel.from(line));
  }
}

function packAdjacentLines<T>(
  source: Span<T>,
  depth: i32,
  depthStride: i32,
  factors: v128,
  panel: Span<T>,
): void {
  const end = panel.from(Panel.lines<T>() * depth);
  do {
    panel.setVector(0, v128.mul<T>(factors, source.vector(0)));
    panel.setVector(Panel.lanes<T>(), v128.mul<T>(factors, source.vector(Panel.lanes<T>())));
    source = source.from(depthStride);
    panel = panel.from(Panel.lines<T>());
  } while (panel !== end);
}

function packFourLines<T>(
  source: Span<T>,
  lineCount: i32,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
  factors: v128,
  panel: Span<T>,
): void {
  const second = min(1, lineCount - 1) * lineStride;
  const third = min(2, lineCount - 1) * lineStride;
  const fourth = min(3, lineCount - 1) * lineStride;
  const end = panel.from(Panel.lines<T>() * depth);
  // Along rows, a vector of each line is read at once, for as long as whole vectors are left.
  for (let rest = depthStride === 1 ? depth : 0; rest >= Panel.lanes<T>(); rest -= Panel.lanes<T>()) {
    const a = v128.mul<T>(factors, source.vector(0));
    const b = v128.mul<T>(factors, source.vector(second));
    const c = v128.mul<T>(factors, source.vector(third));
    const d = v128.mul<T>(factors, source.vector(fourth));
    Panel.interleave<T>(a, b, c, d, panel);
    source = source.from(Panel.lanes<T>());
    panel = panel.from(Panel.lanes<T>() * Panel.lines<T>());
  }
  while (panel !== end) {
    if (sizeof<T>() === 4) {
      const cells = source.as<f32>();
      panel.setVector(0, f32x4.mul(factors, f32x4(cells[0], cells[second], cells[third], cells[fourth])));
    } else {
      const cells = source.as<f64>();
      panel.setVector(0, f64x2.mul(factors, f64x2(cells[0], cells[second])));
      panel.setVector(2, f64x2.mul(factors, f64x2(cells[third], cells[fourth])));
    }
    source = source.from(depthStride);
    panel = panel.from(Panel.lines<T>());
  }
}
