// Results as Markdown tables, printed a row at a time.
import { later, type Measurement } from "./measurement.js";

export function printRow(cells: readonly (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(title: string, names: readonly string[]): void {
  console.log(`\n### ${title}\n`);
  printRow(names);
  console.log(`|${"---|".repeat(names.length)}`);
}

export const significant = (value: number, digits = 3): number => Number(value.toPrecision(digits));

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${significant(milliseconds / 1000)} s`;
  return milliseconds >= 1 ? `${significant(milliseconds)} ms` : `${significant(1000 * milliseconds)} µs`;
}

/** Our time, the peer's, and how many times as fast we are. */
export function ratioCell(ours: number, peer: number): string {
  return `${duration(ours)} / ${duration(peer)} = **${significant(peer / ours, 2)}×**`;
}

const megabytes = (bytes: number) => (Number.isFinite(bytes) ? Math.round(bytes / 1e6) : "?");

export const SPEED_COLUMNS = [
  "Data",
  "Fit",
  "First fit",
  "Batch",
  "First batch",
  "One row",
  "Loss",
  "Peak MB",
];

/** Our time, the fastest peer's, and their ratio; then each library's loss and memory. */
export function speedCells(ours: Measurement, peers: readonly Measurement[]): string[] {
  function compare(pick: (measurement: Measurement) => number): string {
    const fastest = Math.min(...peers.map(pick));
    // Some works have no prediction.
    return Number.isNaN(fastest) ? "" : ratioCell(pick(ours), fastest);
  }
  const all = [ours, ...peers];
  return [
    compare(({ fit }) => later(fit)),
    compare(({ fit }) => fit[0]),
    compare(({ predict }) => later(predict)),
    compare(({ predict }) => predict[0]),
    compare(({ oneRow }) => later(oneRow)),
    all.map(({ loss }) => significant(loss, 4)).join(" / "),
    all.map(({ peakBytes }) => megabytes(peakBytes)).join(" / "),
  ];
}
