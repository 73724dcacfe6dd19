// A cloud of any number of points, in an SVG of bounded size.
import { seededRandom } from "@ml/core";
import { indexes } from "@ml/core/authoring";
import { dot, type Markish, type RenderFunction } from "@observablehq/plot";
import { BLUE } from "./colors.js";
import { type Groups, noteOnMissing } from "./inputs.js";
import { type SvgNode, svgNode } from "./svgNode.js";

type Scale = (value: number) => number;

/** Up to this many points are drawn one by one. */
const MOST_DOTS = 2000;
/** In a dense cloud, a group up to this size is still drawn whole and on top, so that a rare class is seen. */
const RARE_GROUP = 200;
const CELL_SIZE = 4;
/** For cells of 1, 2–3, 4–7, … rows, or wider classes where some cell has very many. */
const OPACITIES = [0.35, 0.5, 0.66, 0.83, 1];

/** A mark that draws for itself, in pixels. */
export function pixelMark(draw: (x: Scale, y: Scale) => SvgNode): RenderFunction {
  return (_, { x, y }) => draw(x as Scale, y as Scale) as unknown as SVGElement;
}

export function notesOnPoints(x: Float64Array, y: Float64Array): (string | false)[] {
  return [x.length > MOST_DOTS && "Stronger dots stand for more rows.", noteOnMissing(x, y)];
}

interface Cell {
  /** A row drawn at random from those in the cell, so that each group shows in proportion. */
  row: number;
  count: number;
}

function occupiedCells(rows: Int32Array, across: Scale, down: Scale): Cell[] {
  const random = seededRandom(0);
  const cells = new Map<number, Cell>();
  for (const row of rows) {
    const key = Math.floor(down(row) / CELL_SIZE) * 4096 + Math.floor(across(row) / CELL_SIZE);
    const cell = cells.get(key);
    if (!cell) cells.set(key, { row, count: 1 });
    else if (random.uniform() * ++cell.count < 1) cell.row = row;
  }
  return [...cells.values()];
}

/** One dot for each occupied cell of a fine grid, so every outlier stays. Dots that look alike share a path. */
function denseCloud(rows: Int32Array, across: Scale, down: Scale, colorAt: (row: number) => string): SvgNode {
  const cells = occupiedCells(rows, across, down);
  const most = cells.reduce((count, cell) => Math.max(count, cell.count), 2 ** OPACITIES.length);
  const layers = OPACITIES.map(() => new Map<string, string>());
  for (const { row, count } of cells) {
    const layer = layers[Math.floor((OPACITIES.length * Math.log(count)) / Math.log(most + 1))];
    const color = colorAt(row);
    layer.set(color, `${layer.get(color) ?? ""}M${Math.round(across(row))} ${Math.round(down(row))}h0`);
  }
  const paths = layers.flatMap((layer, level) =>
    [...layer].map(([stroke, d]) => svgNode("path", { d, stroke, "stroke-opacity": OPACITIES[level] })),
  );
  return svgNode("g", { "stroke-width": CELL_SIZE + 0.6, "stroke-linecap": "round" }, paths);
}

function rareRows(rows: Int32Array, { codes, legend }: Groups): Int32Array {
  const sizes = new Int32Array(legend.length);
  for (const row of rows) sizes[codes[row]]++;
  const rare = rows.filter((row) => sizes[codes[row]] <= RARE_GROUP);
  return rare.length <= MOST_DOTS / 2 ? rare : new Int32Array(0);
}

/** A `strength` below 1 fades the points, so that text can be read over them. */
export function points(x: Float64Array, y: Float64Array, groups?: Groups, strength = 1): Markish {
  const rows = indexes(x.length).filter((row) => !Number.isNaN(x[row] + y[row]));
  const colorAt = (row: number) => (groups ? groups.legend[groups.codes[row]].color : BLUE);
  const dots = (chosen: Int32Array, r: number, opacity: number) =>
    dot(chosen, {
      x: (row) => x[row],
      y: (row) => y[row],
      fill: groups ? colorAt : BLUE,
      r,
      fillOpacity: strength * opacity,
    });
  if (rows.length <= 200) return dots(rows, 3.5, 0.8);
  if (rows.length <= MOST_DOTS) return rows.length <= 700 ? dots(rows, 2.8, 0.7) : dots(rows, 2.2, 0.55);
  return [
    pixelMark((toX, toY) =>
      svgNode("g", { opacity: strength }, [
        denseCloud(
          rows,
          (row) => toX(x[row]),
          (row) => toY(y[row]),
          colorAt,
        ),
      ]),
    ),
    groups && dots(rareRows(rows, groups), 2.4, 0.9),
  ];
}
