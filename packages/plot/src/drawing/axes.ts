import type { ScaleOptions } from "@observablehq/plot";
import { formatNumber, formatPercent, LINE_HEIGHT, shorten, textWidth, widest } from "./text.js";

type Range = readonly [low: number, high: number];

export interface NumberAxis {
  readonly kind: "number" | "whole" | "percent" | "log" | "date";
  readonly label: string;
  readonly domain: Range;
}

/** Marks refer to a name by its place in `names`. */
export interface NameAxis {
  readonly kind: "names";
  readonly label: string;
  readonly names: readonly string[];
}

export type Axis = NumberAxis | NameAxis;

/** An axis as Plot takes it, and the room that its tick labels need beside the frame. */
export interface LaidOutAxis {
  readonly scale: ScaleOptions;
  readonly room: number;
}

/** The least and greatest finite values of all the lists. */
export function rangeOf(...lists: readonly Iterable<number | null | undefined>[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (const value of list) {
      if (typeof value !== "number" || !Number.isFinite(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 1];
}

/** An axis over `range`, with a share of its length to spare at each end. */
export function numberAxis(
  label: string,
  [low, high]: Range,
  kind: NumberAxis["kind"] = "number",
  spare = 0.04,
): NumberAxis {
  if (kind === "log") {
    const factor = high > low ? (high / low) ** spare : 2;
    return { kind, label, domain: [low / factor, high * factor] };
  }
  const isPoint = high - low <= 1e-14 * Math.abs(high);
  const margin = isPoint ? (kind === "date" ? 864e5 : Math.abs(high) / 10 || 1) : spare * (high - low);
  return { kind, label, domain: [low - margin, high + margin] };
}

/** An axis that starts at exactly 0, for counts and lengths. */
export function axisFromZero(label: string, high: number, kind: NumberAxis["kind"] = "number"): NumberAxis {
  return { kind, label, domain: [0, 1.05 * high || 1] };
}

export const nameAxis = (label: string, names: readonly string[]): NameAxis => ({
  kind: "names",
  label,
  names,
});

/** The 1, 2 or 5 times a power of ten that is nearest to `step`. */
export function roundStep(step: number): number {
  const power = 10 ** Math.floor(Math.log10(step));
  const leading = step / power;
  return power * (leading > 7.07 ? 10 : leading > 3.16 ? 5 : leading > 1.41 ? 2 : 1);
}

function ticksOf({ kind, domain: [low, high] }: NumberAxis, count: number): number[] {
  const isLog = kind === "log" && high / low >= 20;
  const [from, to] = isLog ? [Math.log10(low), Math.log10(high)] : [low, high];
  const step = Math.max(roundStep((to - from) / count), isLog || kind === "whole" ? 1 : 0);
  const first = Math.ceil(from / step - 1e-9);
  const length = Math.floor(to / step + 1e-9) - first + 1;
  const ticks = Array.from({ length }, (_, place) => (first + place) * step);
  if (kind === "percent") return ticks.filter((tick) => tick <= 1);
  return isLog ? ticks.map((exponent) => 10 ** exponent) : ticks;
}

const mayBeYears = (low: number, high: number) => low >= 1500 && high <= 2200;

function tickFormat({ kind, domain }: NumberAxis): (tick: number) => string {
  if (kind === "percent") return formatPercent;
  const size = Math.max(...domain.map(Math.abs));
  // Enough digits to tell neighbouring ticks apart, however far they lie from 0.
  const digits = Math.min(16, 3 + Math.ceil(Math.log10(size / (domain[1] - domain[0]))));
  if (mayBeYears(...domain)) return (tick) => formatNumber(tick, digits).replace(",", "");
  const [unit, suffix] = size >= 1e9 ? [1e9, "B"] : size >= 1e6 ? [1e6, "M"] : [1e3, "k"];
  const abbreviates = size >= 2e4 && size < 1e12 && digits <= 4 && kind !== "log";
  return (tick) =>
    abbreviates && tick !== 0 ? formatNumber(tick / unit, digits) + suffix : formatNumber(tick, digits);
}

function numberScale(axis: NumberAxis, count: number): ScaleOptions {
  const common = { domain: axis.domain, label: null, grid: true, tickSize: 0, tickPadding: 6 };
  if (axis.kind === "date") return { ...common, type: "utc", ticks: Math.max(4, count) };
  const type = axis.kind === "log" ? "log" : "linear";
  return { ...common, type, ticks: ticksOf(axis, count), tickFormat: tickFormat(axis) };
}

/** Where the names would overlap, only every second or third is written. */
function nameScale(labels: readonly string[], length: number): ScaleOptions {
  const domain = labels.map((_, place) => place);
  const every = Math.ceil((13 * labels.length) / length);
  const ticks = domain.filter((place) => place % every === 0);
  const format = (place: number) => labels[place];
  return {
    type: "band",
    domain,
    ticks,
    tickFormat: format,
    label: null,
    tickSize: 0,
    tickPadding: 6,
    padding: 0,
    round: false,
  };
}

export function layOutVertical(axis: Axis, height: number, mostRoom: number): LaidOutAxis {
  if (axis.kind === "names") {
    const labels = axis.names.map((name) => shorten(name, mostRoom));
    return { scale: nameScale(labels, height), room: widest(labels) + 10 };
  }
  const count = Math.max(3, height / 55);
  const labels = axis.kind === "date" ? ["00:00 AM"] : ticksOf(axis, count).map(tickFormat(axis));
  return { scale: numberScale(axis, count), room: widest(labels) + 10 };
}

export function layOutHorizontal(axis: Axis, width: number): LaidOutAxis {
  if (axis.kind !== "names") {
    const labelWidth = axis.kind === "date" ? 50 : widest(ticksOf(axis, 5).map(tickFormat(axis)));
    const count = Math.max(2, width / Math.max(70, 1.45 * labelWidth + 14));
    return { scale: numberScale(axis, count), room: (axis.kind === "date" ? 2 : 1) * LINE_HEIGHT + 6 };
  }
  const band = width / axis.names.length;
  const widths = axis.names.map((name) => textWidth(name));
  const fitsWhole = widths.every(
    (own, place) => (own + (widths[place + 1] ?? own)) / 2 <= band - 3 && own <= band + 20,
  );
  const liesFlat = fitsWhole || band > 90;
  const labels = axis.names.map((name) => shorten(name, fitsWhole ? Infinity : liesFlat ? band - 4 : 100));
  const scale = { ...nameScale(labels, width), tickRotate: liesFlat ? 0 : -90 };
  return { scale, room: liesFlat ? LINE_HEIGHT + 6 : widest(labels) + 12 };
}
