// Reads a chart back as a person would: positions become values through the labelled ticks.
import type { Chart } from "../src/index.js";

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };
const numberOf = (text: string) =>
  Number(text.replace("−", "-").replaceAll(",", "").replace("%", "e-2").replace("k", "e3"));

export const textsOf = ({ svg }: Chart) =>
  [...svg.matchAll(/<(?:text|tspan)[^>]*>([^<]+)</g)].map(([, text]) =>
    text.replace(/&\w+;/g, (entity) => ENTITIES[entity]),
  );

/** The linear map from pixels to values along each axis. The vertical axis is drawn first. */
function scalesOf({ svg }: Chart) {
  const groups = [...svg.matchAll(/<g [^>]*font-variant="tabular-nums"[^>]*>(.*?)<\/g>/g)].map(([, group]) =>
    [...group.matchAll(/translate\(([\d.]+),([\d.]+)\)">([^<]+)/g)].map(([, x, y, text]) => [
      Number(x),
      Number(y),
      numberOf(text),
    ]),
  );
  const along = (axis: number) => (pixel: number) => {
    const ticks = groups.find((group) => group[0][axis] !== group[1][axis]) as number[][];
    const [first, last] = [ticks[0], ticks[ticks.length - 1]];
    return first[2] + ((pixel - first[axis]) * (last[2] - first[2])) / (last[axis] - first[axis]);
  };
  return { x: along(0), y: along(1) };
}

function valuesOf(chart: Chart, pixels: Iterable<RegExpMatchArray>): number[][] {
  const { x, y } = scalesOf(chart);
  return [...pixels].map(([, across, down]) => [x(Number(across)), y(Number(down))]);
}

const bodyOf = ({ svg }: Chart) => svg.slice(svg.indexOf('<g text-anchor="middle"'));

export const dotsOf = (chart: Chart) =>
  valuesOf(chart, bodyOf(chart).matchAll(/<circle cx="([\d.]+)" cy="([\d.]+)"/g));

export const denseDotsOf = (chart: Chart) => valuesOf(chart, chart.svg.matchAll(/M([\d.]+) ([\d.]+)h0/g));

/** The corners of the first path in a group whose attributes match. */
export function pathOf(chart: Chart, attributes: string): number[][] {
  const [, path] = new RegExp(`<g [^>]*${attributes}[^>]*><path[^>]* d="([^"]+)"`).exec(chart.svg) ?? [];
  return valuesOf(chart, path.matchAll(/[ML]([\d.]+),([\d.]+)/g));
}
