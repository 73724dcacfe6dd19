// Marks that several charts share.
import { type LineOptions, line, type Markish, text } from "@observablehq/plot";
import { type NumberAxis, rangeOf } from "./axes.js";
import type { Frame } from "./chart.js";
import { INK } from "./colors.js";
import { LINE_HEIGHT, shorten, textWidth } from "./text.js";

export type Point = readonly [x: number, y: number];

const SLICES = 400;

/** For lines to compare with, such as zero or chance. */
export const GUIDE = { stroke: INK, strokeOpacity: 0.55, strokeDasharray: "4 3", strokeWidth: 1.2 } as const;

/** Keeps the first, lowest, highest and last point in each thin slice of x, which looks the same (Jugel et al., 2014). */
export function thinCurve(
  x: ArrayLike<number>,
  y: ArrayLike<number>,
  position = (value: number) => value,
): Point[] {
  if (x.length <= 2 * SLICES) return Array.from(x, (value, row) => [value, y[row]]);
  const places = Float64Array.from(x, position);
  const [low, high] = rangeOf(places);
  const sliceOf = (row: number) => Math.floor((SLICES * (places[row] - low)) / (high - low || 1));
  const kept: Point[] = [];
  for (let first = 0, end = 1; first < x.length; first = end++) {
    let [lowest, highest] = [first, first];
    for (; end < x.length && sliceOf(end) === sliceOf(first); end++) {
      if (y[end] < y[lowest]) lowest = end;
      if (y[end] > y[highest]) highest = end;
    }
    for (const row of new Set([first, lowest, highest, end - 1].sort((a, b) => a - b)))
      kept.push([x[row], y[row]]);
  }
  return kept;
}

export const curve = (through: readonly Point[], stroke: string, style?: LineOptions): Markish =>
  line(through, { stroke, strokeWidth: 2, ...style });

export interface PointLabel {
  readonly x: number;
  readonly y: number;
  readonly label: string;
}

/**
 * Writes each label by its point, away from the origin, at the nearest height where it covers no earlier one.
 * A label that finds no such place is left out.
 */
export function spreadLabels(
  labels: readonly PointLabel[],
  xAxis: NumberAxis,
  yAxis: NumberAxis,
  frame: Frame,
): Markish {
  const pixels = (value: number, { domain: [low, high] }: NumberAxis, length: number) =>
    (length * (value - low)) / (high - low);
  const taken: { middle: number; height: number; halfWidth: number }[] = [];
  return labels.map(({ x, y, label }) => {
    const written = shorten(label, 0.4 * frame.width, 11);
    const halfWidth = textWidth(written, 11) / 2;
    const [across, up] = [pixels(x, xAxis, frame.width), pixels(y, yAxis, frame.height)];
    const middle = Math.max(halfWidth, Math.min(frame.width - halfWidth, across + Math.sign(x) * halfWidth));
    const height = [0.5, 1.4, -0.6, 2.3, -1.5, 3.2]
      .map((lines) => up + (y < 0 ? -1 : 1) * lines * LINE_HEIGHT)
      .filter((tried) => tried > 4 && tried < frame.height)
      .find((tried) =>
        taken.every(
          (other) =>
            Math.abs(other.height - tried) >= 13 ||
            Math.abs(other.middle - middle) > other.halfWidth + halfWidth,
        ),
      );
    if (height === undefined) return null;
    taken.push({ middle, height, halfWidth });
    return text([[x, y]], { text: () => written, dx: middle - across, dy: up - height, fontSize: 11 });
  });
}
