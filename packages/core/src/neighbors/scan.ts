import {
  absorbStandIns,
  BALL_RADIUS,
  BOX_RADIUS,
  Grid,
  NEAREST,
  PANEL_ROWS,
  Query,
  SCAN_SCRATCH,
  ScanJob,
  ScanRows,
  type Search,
  SnapJob,
  scanRows,
  snapChunk,
  TASK_QUERIES,
  WITHIN,
} from "../generated/neighbors.js";
import { roundUp } from "../math/indexes.js";
import { selectQuantile } from "../math/statistics.js";
import { type Arena, ONE_TASK, type RunOptions, UNCLEARED } from "../runtime/arena.js";
import { paysToGuess, searchWithGuess } from "./guess.js";
import { type AttachSearch, type Method, OVERREAD, type RunSearch } from "./method.js";
import { metricCode, type Points, sampleOf } from "./points.js";

const CENTRE_SAMPLE = 15;
const EXTENT_SAMPLE = 128;
/** The grid reaches this many times as far as nearly all rows. Those beyond it only pass the screen more often. */
const HEADROOM = 4;
/** What dividing a query among threads costs. Each fills slots of its own, so it grows with those. */
const DIVIDING_NANOSECONDS = 10_000;
const DIVIDING_NANOSECONDS_PER_SLOT = 100;
/** Keeps the shares' stand-ins, and their slots, on different cache lines. */
const SPARE_PLACES = 16;
const CHUNK_CELLS = 2 ** 16;
const MAX_CHUNK_PANELS = 64;
/** Rows are copied in this many cells at a time, while other threads put the last ones on the grid. */
const UPLOAD_CELLS = 2 ** 17;

function medianPoint({ cells, rowCount, width }: Points): Float64Array {
  const values = new Float64Array(rowCount);
  return new Float64Array(width).map((_, column) => {
    for (let row = 0; row < rowCount; row++) values[row] = cells[row * width + column];
    return selectQuantile(values, 0.5);
  });
}

/** Grid steps for each unit of the data. It affects only the speed, so a sample will do, less its outliers. */
function gridScale({ cells, rowCount, width, metric }: Points, centre: Float64Array): number {
  const extents = new Float64Array(rowCount).map((_, row) => {
    let total = 0;
    let largest = 0;
    for (let column = 0; column < width; column++) {
      const gap = Math.abs(cells[row * width + column] - centre[column]);
      total += gap;
      largest = Math.max(largest, gap);
    }
    // A Manhattan sum saturates at about 8 box radii. The Euclidean length is at most √(total × largest).
    const length =
      metric === "manhattan"
        ? total / 4 / BOX_RADIUS
        : (HEADROOM * Math.sqrt(total) * Math.sqrt(largest)) / BALL_RADIUS;
    return Math.max(length, (HEADROOM * largest) / BOX_RADIUS);
  });
  extents.sort();
  const step = extents[Math.floor(0.99 * (rowCount - 1))] || extents[rowCount - 1] || 1;
  return 1 / Math.min(1e303, Math.max(1e-303, step));
}

/** A step near the golden section of `count` that visits each of that many places once. */
function coprimeStep(count: number): number {
  const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));
  let step = Math.ceil(0.618 * count);
  while (commonDivisor(step, count) > 1) step++;
  return step;
}

function scanInShares(
  arena: Arena,
  job: ScanJob,
  search: Search,
  { tasks, nanoseconds, meanwhile }: RunOptions,
): void {
  const shareCount = Math.ceil(arena.threadCount / tasks);
  job.shareCount = shareCount;
  job.standInsPerShare = search.queryCount + SPARE_PLACES;
  job.slotsPerShare = search.slotCount + SPARE_PLACES;
  job.standIns = arena.records(Query, shareCount * job.standInsPerShare, UNCLEARED);
  job.standInRows = arena.allocate(Int32Array, shareCount * job.slotsPerShare, UNCLEARED);
  job.standInDistances = arena.allocate(Float64Array, shareCount * job.slotsPerShare, UNCLEARED);
  arena.run(scanRows, job, { tasks: tasks * shareCount, nanoseconds, meanwhile });
  arena.run(absorbStandIns, job, ONE_TASK);
}

/** Brute force, which screens every row in 16-bit integers. */
export class Scan implements Method {
  readonly #wordCount: number;
  readonly #boundsOnly: boolean;

  /** With `boundsOnly`, only the grid enters the arena, and each distance found is a lower bound. */
  constructor(
    readonly points: Points,
    { boundsOnly = false } = {},
  ) {
    this.#boundsOnly = boundsOnly;
    this.#wordCount = 2 * Math.ceil(points.width / 4);
  }

  nanoseconds(work: number): number {
    const { rowCount, width, metric } = this.points;
    return rowCount * (0.12 + (metric === "manhattan" ? 0.04 : 0.028) * width) + work * (80 + width);
  }

  open(arena: Arena): AttachSearch {
    const rows = arena.resident(this, () => this.#upload(arena));
    return (search, capacity) => {
      const scratchPerThread = SCAN_SCRATCH + TASK_QUERIES * this.#wordCount;
      const scratch = arena.allocate(Int32Array, scratchPerThread * arena.threadCount, UNCLEARED);
      const job = arena.struct(ScanJob, {});
      job.search = search;
      job.rows = rows;
      job.scratch = scratch;
      job.scratchPerThread = scratchPerThread;
      const chunkCount = Math.ceil(this.points.rowCount / rows.chunkRows);
      const scanOf =
        (turnCount: number): RunSearch =>
        (options) => {
          job.turnCount = turnCount;
          if (
            options.tasks < arena.threadCount &&
            this.#paysToDivide(search, capacity, turnCount / chunkCount)
          ) {
            scanInShares(arena, job, search, options);
          } else {
            job.shareCount = 1;
            arena.run(scanRows, job, options);
          }
        };
      return search.goal === NEAREST && paysToGuess(this, capacity, chunkCount)
        ? searchWithGuess(arena, search, { neighborCount: capacity, chunkCount }, scanOf)
        : scanOf(chunkCount);
    };
  }

  #paysToDivide({ goal }: Search, capacity: number, scannedShare: number): boolean {
    const cost = DIVIDING_NANOSECONDS + DIVIDING_NANOSECONDS_PER_SLOT * capacity;
    return (goal === NEAREST || goal === WITHIN) && scannedShare * this.nanoseconds(0) > cost;
  }

  #placeGrid(arena: Arena): Grid {
    const { width, metric } = this.points;
    const centre = medianPoint(sampleOf(this.points, CENTRE_SAMPLE));
    const scale = gridScale(sampleOf(this.points, EXTENT_SAMPLE), centre);
    return arena.struct(Grid, {
      metric: metricCode(metric),
      width,
      scale,
      centre: arena.copy(Float64Array, centre),
    });
  }

  #upload(arena: Arena): ScanRows {
    const { cells, rowCount, width } = this.points;
    const chunkRows = PANEL_ROWS * Math.min(MAX_CHUNK_PANELS, Math.ceil(CHUNK_CELLS / width / PANEL_ROWS));
    const chunkCount = Math.ceil(rowCount / chunkRows);
    const panelsLength = roundUp(rowCount, PANEL_ROWS) * (1 + this.#wordCount);
    const rows = arena.struct(ScanRows, {
      grid: this.#placeGrid(arena),
      rowCount,
      panels: arena.allocate(Int32Array, panelsLength, UNCLEARED),
      chunkRows,
      chunkStep: coprimeStep(chunkCount),
    });

    // Rows that are not kept pass through two buffers in turn.
    const batch = Math.ceil(UPLOAD_CELLS / (chunkRows * width));
    const batchCells = batch * chunkRows * width;
    const room = this.#boundsOnly ? 2 * batchCells : cells.length;
    const points = arena.allocate(Float64Array, room + OVERREAD, UNCLEARED);
    if (!this.#boundsOnly) rows.points = points;
    const copyBatch = (start: number) => {
      if (start < cells.length) points.view.set(cells.subarray(start, start + batchCells), start % room);
    };

    const job = arena.struct(SnapJob, { rows });
    copyBatch(0);
    for (let firstChunk = 0, start = 0; firstChunk < chunkCount; firstChunk += batch, start += batchCells) {
      job.firstChunk = firstChunk;
      job.cells = points.from(start % room);
      arena.run(snapChunk, job, {
        tasks: Math.min(batch, chunkCount - firstChunk),
        nanoseconds: 4 * Math.min(cells.length - start, batchCells),
        meanwhile: () => copyBatch(start + batchCells),
      });
    }
    return rows;
  }
}
