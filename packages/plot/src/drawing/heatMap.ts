import { cell, text } from "@observablehq/plot";
import { type NameAxis, rangeOf } from "./axes.js";
import type { Drawing, Frame } from "./chart.js";
import { BLUE, INK, shade } from "./colors.js";
import type { LegendEntry } from "./header.js";
import { formatNumber, textWidth } from "./text.js";

export interface Tile {
  readonly x: number;
  readonly y: number;
  /** From 0, the faintest, to 1. */
  readonly strength: number;
  readonly label: string;
  readonly color?: string;
  readonly outlined?: boolean;
}

/** A grid of shaded tiles. They carry their labels if all of those fit. */
export function heatMap(
  x: NameAxis,
  y: NameAxis,
  tiles: readonly Tile[],
): Pick<Drawing, "x" | "y" | "height" | "marks"> {
  function marks({ width, height }: Frame) {
    const [across, down] = [width / x.names.length, height / y.names.length];
    const fontSize = [12, 10, 9].find(
      (size) => down >= size + 2 && tiles.every(({ label }) => textWidth(label, size) <= across - 5),
    );
    const place = { x: "x", y: "y", inset: across > 12 ? 0.75 : 0 };
    return [
      cell(tiles, {
        ...place,
        fill: ({ color = BLUE }: Tile) => color,
        fillOpacity: ({ strength }: Tile) => shade(strength),
      }),
      cell(
        tiles.filter(({ outlined }) => outlined),
        { ...place, fill: "none", stroke: INK, strokeWidth: 2 },
      ),
      fontSize ? text(tiles, { x: "x", y: "y", text: "label", fontSize }) : null,
    ];
  }
  const rowCount = y.names.length;
  return { x, y, marks, height: Math.max(Math.min(56 * rowCount, 300), Math.min(16 * rowCount, 640)) };
}

/** Shades for a list of values, the greatest strongest unless `reversed`, and the legend that explains them. */
export function shadesOf(values: readonly number[], reversed = false) {
  const [low, high] = rangeOf(values);
  const strengthOf = (value: number) =>
    high > low ? (reversed ? high - value : value - low) / (high - low) : 0.5;
  const digits =
    high > low ? Math.min(12, 2 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low)))) : 3;
  const format = (value: number) => formatNumber(value, Math.max(3, digits));
  const legend = [...new Set([low, (low + high) / 2, high])].map(
    (value): LegendEntry => ({
      label: format(value),
      color: BLUE,
      shape: "box",
      opacity: shade(strengthOf(value)),
    }),
  );
  return { strengthOf, format, legend };
}
