// Standardising inside the model, as R's e1071 does it.
import { type Arena, type Design, ONE_TASK, type Span, sum, UNCLEARED, withArena } from "@ml/core/authoring";
import { MeasureJob, measure, ScaleJob, scaleRows } from "../generated/scaling.js";

/** x becomes (x - origin - offset) / deviation. The mean is in two parts, so that timestamps lose nothing. */
export interface Scaling {
  readonly origins: Float64Array;
  readonly offsets: Float64Array;
  readonly deviations: Float64Array;
}

/** What is done to a column. To limit it is to standardise it if its deviation is above 1, and else to centre it. */
export type Treatment = "standardise" | "limit" | "center" | "keep";

/** What a column is divided by. */
export function divisorFor(treatment: Treatment, deviation: number): number {
  const isDivided = treatment === "standardise" ? deviation > 0 : treatment === "limit" && deviation > 1;
  return isDivided ? deviation : 1;
}

/**
 * Adding this and taking it away rounds to a multiple of 2⁻³². Standardised training values are rounded
 * so, since a solver's path can turn on their last bits, which depend on the units that they came in.
 */
const ROUNDER = 1.5 * 2 ** 20;

/** Indicators are not standardised: that of a rare level would outweigh every other column. */
export function treatmentsOf(design: Design, scale: boolean, otherwise: Treatment): Treatment[] {
  const treatments: Treatment[] = [];
  for (const { type, levels } of design.schema.columns) {
    if (type !== "category") treatments.push(scale ? "standardise" : otherwise);
    else for (const _ of levels) treatments.push(otherwise);
  }
  return treatments;
}

/** n / (n - 1). Whole weights count rows. Fractions of a row do not, and n is then the number of rows. */
export function sampleCorrection(weights: Float64Array): number {
  const n = Math.max(sum(weights), weights.length);
  return n / (n - 1);
}

/** Weighted means, and deviations with the divisor n - 1. A constant column gets the deviation 1. */
export function measureColumns(
  cells: Span<Float64Array>,
  weights: Float64Array,
  treatments: readonly Treatment[],
): Scaling {
  return withArena((arena) => {
    const rowCount = weights.length;
    const width = treatments.length;
    const sums = arena.allocate(Float64Array, 3 * (width + 1));
    const shares = arena.allocate(Float64Array, rowCount, UNCLEARED);
    const total = sum(weights);
    for (let row = 0, { view } = shares; row < rowCount; row++) view[row] = weights[row] / total;
    const spreadsAt = width + 1;
    const variancesAt = 2 * (width + 1);
    const parts = { offsets: sums, spreads: sums.from(spreadsAt), variances: sums.from(variancesAt) };
    arena.run(measure, arena.struct(MeasureJob, { cells, rowCount, width, shares, ...parts }), ONE_TASK);

    const origins = new Float64Array(width);
    const offsets = new Float64Array(width);
    const deviations = new Float64Array(width);
    const correction = sampleCorrection(weights);
    for (let column = 0, { view } = sums; column < width; column++) {
      const deviation = view[spreadsAt + column] * Math.sqrt(view[variancesAt + column] * correction);
      deviations[column] = divisorFor(treatments[column], deviation);
      if (treatments[column] === "keep") continue;
      origins[column] = cells.view[column];
      offsets[column] = view[column];
    }
    return { origins, offsets, deviations };
  });
}

/** A scaling in the arena. */
export class Scaler {
  readonly #job: ScaleJob;

  /** With a `stride` above the width, scaled rows are spread out to it, and end in a 1 and zeros. */
  constructor(
    private readonly arena: Arena,
    { origins, offsets, deviations }: Scaling,
    { stride = origins.length, rounded = false } = {},
  ) {
    const width = origins.length;
    const numbers = arena.allocate(Float64Array, 3 * width + 1, UNCLEARED);
    numbers.view.set(origins);
    numbers.view.set(offsets, width);
    numbers.view.set(deviations, 2 * width);
    this.#job = arena.struct(ScaleJob, {
      width,
      stride,
      origins: numbers,
      offsets: numbers.from(width),
      deviations: numbers.from(2 * width),
      rounder: rounded ? ROUNDER : 0,
    });
  }

  /** Scales rows in place. Gives the greatest magnitude, or NaN after an overflow. */
  apply(cells: Span<Float64Array>, rowCount: number): number {
    const job = this.#job;
    job.cells = cells;
    job.rowCount = rowCount;
    this.arena.run(scaleRows, job, ONE_TASK);
    return job.greatestMagnitude;
  }
}

/** A regression's targets as its solver takes them, and the way back: y = center + deviation × scaled. */
export function scaleTargets(
  type: string,
  { targets, weights }: { targets: Float64Array; weights: Float64Array },
  scale: boolean,
): { scaled: Float64Array; center: number; deviation: number } {
  // Standardising gives the same in any unit, and in this one no difference of two targets overflows.
  const unit = scale && targets.some((target) => Math.abs(target) > Number.MAX_VALUE / 4) ? 4 : 1;
  return withArena((arena) => {
    const cells = arena.copy(Float64Array, unit === 1 ? targets : targets.map((target) => target / unit));
    const scaling = measureColumns(cells, weights, [scale ? "standardise" : "center"]);
    requireNoOverflow(type, new Scaler(arena, scaling, { rounded: scale }).apply(cells, cells.length), "y");
    const center = scaling.origins[0] + scaling.offsets[0];
    const deviation = scaling.deviations[0];
    if (unit * deviation === Infinity) requireNoOverflow(type, Infinity, "y");
    return { scaled: cells.view.slice(), center: unit * center, deviation: unit * deviation };
  });
}

/** The solvers square their inputs, multiply them by C and add them up. */
export function requireNoOverflow(type: string, magnitude: number, what: string): void {
  if (magnitude < 1e75) return;
  throw new RangeError(
    `${type}: the values of ${what} are so large that the arithmetic would overflow. Rescale them.`,
  );
}
