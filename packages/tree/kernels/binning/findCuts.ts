// Chooses the cut points between a column's bins, from a sample of rows.
import { orderKey, RADIX_COUNTS, radixSort, shellSort, valueOfKey } from "@ml/core/kernels/order";
import { Span } from "@ml/core/kernels/span";

/** A bin is a byte. One of them is for missing values. */
export const MAX_BINS: i32 = 256;
export const SORT_COUNTS: i32 = RADIX_COUNTS;
const SHORT_RUN: i32 = 64;

@unmanaged
class CutJob {
  /** Row-major. */
  sample: Span<f64>;
  /** Null if the rows have equal weight. */
  weights: Span<f64>;
  sampleCount: i32;
  columnCount: i32;
  /** The most bins for values that are present. */
  maxBins: i32;
  /** The column of each task. */
  columns: Span<i32>;
  /** MAX_BINS places for each task: its cuts in order, then infinity. */
  cuts: Span<f64>;
  cutCounts: Span<i32>;
  /** For each thread, twice `sampleCount`. */
  keys: Span<i64>;
  sortCounts: Span<i32>;
}

/**
 * A threshold with `below` on its left and `above` on its right, even if they are neighbouring doubles.
 * It is a hair above the middle, so that a new value just there goes left however the column is rescaled.
 */
function midpoint(below: f64, above: f64): f64 {
  const middle = below / 2 + above / 2 + (above / 2 - below / 2) * 1e-6;
  return middle >= below && middle < above ? middle : below;
}

/** Keys that share their high halves are few or equal, as a rule, so the low halves are sorted run by run. */
function sortKeys(unsorted: Span<i64>, spare: Span<i64>, counts: Span<i32>, length: i32): Span<i64> {
  const keys = radixSort(unsorted, spare, counts, length, 4);
  const room = keys === spare ? unsorted : spare;
  for (let start = 0, end = 1; end < length; start = end++) {
    while (end < length && keys[end] >> 32 === keys[start] >> 32) end++;
    if (end - start === 1) continue;
    const run = keys.from(start);
    if (end - start < SHORT_RUN) shellSort(run, end - start);
    else if (radixSort(run, room, counts, end - start, 0) === room) run.copyFrom(room, end - start);
  }
  return keys;
}

/** Reduces sorted keys to the distinct ones, and counts each. */
function countDistinct(keys: Span<i64>, length: i32, counts: Span<f64>): i32 {
  let distinctCount = 0;
  for (let start = 0, end = 0; start < length; start = end) {
    while (end < length && keys[end] === keys[start]) end++;
    keys[distinctCount] = keys[start];
    counts[distinctCount++] = <f64>(end - start);
  }
  return distinctCount;
}

function weighDistinct(
  job: CutJob,
  column: i32,
  keys: Span<i64>,
  distinctCount: i32,
  masses: Span<f64>,
): void {
  masses.clear(distinctCount);
  for (let row = 0; row < job.sampleCount; row++) {
    const value = job.sample[row * job.columnCount + column];
    if (Number.isNaN(value)) continue;
    const key = orderKey(value);
    let place = 0;
    for (let rest = distinctCount; rest > 1; rest -= rest >> 1) {
      place += select<i32>(rest >> 1, 0, keys[place + (rest >> 1)] <= key);
    }
    masses[place] += job.weights[row];
  }
}

/**
 * The mass of one bin. A value that is heavier (such as 0 in a sparse column) still fills only one,
 * so the share solves share = Σ min(mass, share) / binCount, and the other values get the bins left over.
 */
function massPerBin(masses: Span<f64>, distinctCount: i32, binCount: i32): f64 {
  let share = f64.POSITIVE_INFINITY;
  for (let pass = 0, heavyBefore = -1; pass < binCount; pass++) {
    let lightMass: f64 = 0;
    let heavyCount = 0;
    for (let index = 0; index < distinctCount; index++) {
      if (masses[index] > share) heavyCount++;
      else lightMass += masses[index];
    }
    if (heavyCount === heavyBefore || heavyCount >= binCount) break;
    heavyBefore = pass === 0 ? -1 : heavyCount;
    share = lightMass / <f64>(binCount - heavyCount);
  }
  return share;
}

/** A task cuts one column: between all its values if they are few, and otherwise at quantiles. */
export function findCuts(job: CutJob, task: i32, thread: i32): void {
  const column = job.columns[task];
  const unsorted = job.keys.from(2 * thread * job.sampleCount);
  const spare = unsorted.from(job.sampleCount);
  let presentCount = 0;
  for (let row = 0; row < job.sampleCount; row++) {
    const value = job.sample[row * job.columnCount + column];
    if (!Number.isNaN(value)) unsorted[presentCount++] = orderKey(value);
  }
  const keys = sortKeys(unsorted, spare, job.sortCounts.from(thread * SORT_COUNTS), presentCount);
  const masses = (keys === spare ? unsorted : spare).as<f64>();
  const distinctCount = countDistinct(keys, presentCount, masses);

  const cutsAll = distinctCount <= job.maxBins;
  if (!cutsAll && job.weights) weighDistinct(job, column, keys, distinctCount, masses);
  const share = cutsAll ? 0 : massPerBin(masses, distinctCount, job.maxBins);

  const cuts = job.cuts.from(task * MAX_BINS);
  let cutCount = 0;
  let massBelow: f64 = 0;
  for (let index = 1; index < distinctCount && cutCount < job.maxBins - 1; index++) {
    massBelow += min(masses[index - 1], share);
    // A value begins a new bin if most of it lies past the end of the current one.
    if (massBelow + min(masses[index], share) / 2 < share * <f64>(cutCount + 1)) continue;
    cuts[cutCount++] = midpoint(valueOfKey(keys[index - 1]), valueOfKey(keys[index]));
  }
  job.cutCounts[task] = cutCount;
  for (let place = cutCount; place < MAX_BINS; place++) cuts[place] = f64.POSITIVE_INFINITY;
}
