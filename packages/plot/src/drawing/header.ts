// The title, the note and the legend. Plot would make them HTML, and here they belong to the picture.
import { type SvgNode, svgNode } from "./svgNode.js";
import { LINE_HEIGHT, shorten, textWidth, wrap } from "./text.js";

export interface LegendEntry {
  readonly label: string;
  readonly color: string;
  readonly shape: "dot" | "line" | "dashes" | "box";
  readonly opacity?: number;
}

const TITLE_SIZE = 15;
/** Bold letters are wider. */
const TITLE_MEASURE = 1.12 * TITLE_SIZE;
const MOST_LEGEND_ENTRIES = 12;
const SWATCH_WIDTH = 20;

function swatch({ shape, color, opacity }: LegendEntry, x: number, y: number): SvgNode {
  if (shape === "dot") return svgNode("circle", { cx: x + 9, cy: y, r: 4.5, fill: color, opacity });
  if (shape === "box")
    return svgNode("rect", {
      x: x + 2,
      y: y - 6,
      width: 13,
      height: 12,
      rx: 2,
      fill: color,
      "fill-opacity": opacity,
      stroke: color,
      "stroke-opacity": 0.5,
    });
  const dashes = shape === "dashes" ? "4 2" : undefined;
  return svgNode("path", {
    d: `M${x},${y}h16`,
    stroke: color,
    "stroke-width": 2,
    "stroke-dasharray": dashes,
    opacity,
  });
}

/** Lines of text and legend entries, stacked from the top. */
export class Header {
  readonly nodes: SvgNode[] = [];
  height = 0;

  constructor(readonly width: number) {}

  addTitle(title: string): void {
    for (const line of title ? wrap(title, this.width, 2, TITLE_MEASURE) : []) {
      this.height += 20;
      this.nodes.push(
        svgNode("text", { y: this.height - 5, "font-size": TITLE_SIZE, "font-weight": 600 }, line),
      );
    }
  }

  addNote(note: string): void {
    for (const line of note ? wrap(note, this.width, 4) : []) {
      this.height += LINE_HEIGHT;
      this.nodes.push(svgNode("text", { y: this.height - 3, opacity: 0.72 }, line));
    }
  }

  addLegend(entries: readonly LegendEntry[]): void {
    const shown = entries.slice(0, MOST_LEGEND_ENTRIES);
    const hiddenCount = entries.length - shown.length;
    const labels = shown.map(({ label }) => shorten(label, Math.min(240, this.width - SWATCH_WIDTH)));
    if (hiddenCount > 0) labels.push(`and ${hiddenCount} more`);
    if (labels.length > 0) this.height += 4;
    let x = Infinity;
    for (const [place, label] of labels.entries()) {
      const width = SWATCH_WIDTH + textWidth(label);
      if (x + width > this.width) {
        x = 0;
        this.height += LINE_HEIGHT + 2;
      }
      if (place < shown.length) this.nodes.push(swatch(shown[place], x, this.height - 8));
      this.nodes.push(svgNode("text", { x: x + SWATCH_WIDTH, y: this.height - 4 }, label));
      x += width + 12;
    }
  }
}
