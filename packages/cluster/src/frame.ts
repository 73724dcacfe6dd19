// Clustering does not depend on where the rows are or on their common scale. Working near the origin and
// near 1 keeps an offset from costing precision, and squares from overflowing or vanishing.
import { type Arena, extent, powerOfTwoBelow, type Span } from "@ml/core/authoring";
import { enterFrame, FRAMING_ROWS, Frame as FrameStruct, Framing } from "./generated/framing.js";

/** A cell x is (x − origin) / unit in the frame. The unit is a power of two, so dividing by it is exact. */
export interface Frame {
  readonly origin: Float64Array;
  readonly unit: number;
}

/** Rows in the arena, one after another. */
export interface Points {
  readonly cells: Span<Float64Array>;
  readonly rowCount: number;
  readonly width: number;
}

const SAMPLE_ROWS = 31;
/** Beside a cell that is this many times as far out, the squares of the other rows' distances would vanish. */
const WIDEST_RANGE = 1e140;

/** Each column's median and interquartile range, in a sample of rows. */
function sampleColumns({ cells, rowCount, width }: Points): { median: number; spread: number }[] {
  const { view } = cells;
  const sample = new Float64Array(Math.min(SAMPLE_ROWS, rowCount));
  const step = rowCount / sample.length;
  return Array.from({ length: width }, (_, column) => {
    for (let place = 0; place < sample.length; place++) {
      sample[place] = view[Math.floor(place * step) * width + column];
    }
    sample.sort();
    const spread = sample[(3 * sample.length) >> 2] - sample[sample.length >> 2];
    return { median: sample[sample.length >> 1], spread };
  });
}

/** Moves the points into a frame, and gives the greatest magnitude among their cells. */
export function moveInto(arena: Arena, { cells, rowCount, width }: Points, { origin, unit }: Frame): number {
  const tasks = Math.ceil(rowCount / FRAMING_ROWS);
  const magnitudes = arena.allocate(Float64Array, tasks);
  const frame = arena.struct(FrameStruct, {
    width,
    origin: arena.copy(Float64Array, origin),
    factor: 1 / unit,
  });
  const job = arena.struct(Framing, { frame, cells, rowCount, magnitudes });
  arena.run(enterFrame, job, { tasks, nanoseconds: (rowCount * width) / 2 });
  return extent(magnitudes.view).max;
}

/** Moves the points into a frame that suits them. A column whose median is within `spreads` interquartile ranges of 0 is not shifted. */
export function normalize(arena: Arena, points: Points, spreads = 0): Frame {
  const columns = sampleColumns(points);
  const origin = Float64Array.from(columns, ({ median, spread }) =>
    Math.abs(median) > spreads * spread ? median : 0,
  );
  const magnitude = moveInto(arena, points, { origin, unit: 1 });
  if (magnitude === Infinity) throw overflowError("distances between the rows");
  if (magnitude > WIDEST_RANGE && columns.every(({ spread }) => magnitude > WIDEST_RANGE * spread)) {
    throw new RangeError(
      `A cell lies ${magnitude.toPrecision(2)} from the rest of its column, which would erase the distances between the other rows. Does it stand for a missing value?`,
    );
  }
  const unit = powerOfTwoBelow(magnitude);
  moveInto(arena, points, { origin: new Float64Array(points.width), unit });
  return { origin, unit };
}

export function overflowError(what: string): RangeError {
  return new RangeError(`The ${what} overflow. Put standardScaler() first in a pipeline.`);
}
