// Each row's mean distance to its own group and to the nearest other, in memory that is linear in the rows.
import {
  cutStrips,
  Desk,
  DistanceSumsJob,
  packOwnBlock,
  SUM_BLOCK_ROWS,
  sumDistances,
  TILE,
} from "../generated/neighbors.js";
import { gatherRows, roundUp } from "../math/indexes.js";
import { extent, powerOfTwoBelow } from "../math/statistics.js";
import { type Arena, ONE_TASK, UNCLEARED } from "../runtime/arena.js";
import { withArena } from "../runtime/lifetime.js";
import { OVERREAD } from "./method.js";
import { type Metric, metricCode, type Points, toPoints } from "./points.js";

/** The distances are all in one unit, which is not the data's. */
export interface MeanDistances {
  /** To the other rows of its group; 0 if it has none. */
  readonly own: Float64Array;
  /** To the rows of the other group for which that is least. */
  readonly nearest: Float64Array;
  readonly nearestGroup: Int32Array;
}

/** Rows of one group that lie together, once the rows are sorted by group. */
interface Block {
  readonly group: number;
  readonly start: number;
  readonly count: number;
  readonly endsGroup: boolean;
}

const MAX_TASKS = 64;
const STRIP_CELLS = 2048;
/** A strip has whole tiles, and whole steps of `blockSums`. */
const STRIP_STEP = 8;
/** From this width on, products are faster than differences. */
const WIDE = 24;
/** With the largest cell near this, squares of differences have the most room on both sides. */
const WORKING_MAGNITUDE = 2 ** 480;

function sortByGroup(groups: Int32Array, sizes: Int32Array): { order: Int32Array; blocks: Block[] } {
  const blocks: Block[] = [];
  const next = new Int32Array(sizes.length);
  for (let group = 0, start = 0; group < sizes.length; start += sizes[group++]) {
    next[group] = start;
    for (let done = 0; done < sizes[group]; done += SUM_BLOCK_ROWS) {
      const count = Math.min(SUM_BLOCK_ROWS, sizes[group] - done);
      blocks.push({ group, start: start + done, count, endsGroup: done + count === sizes[group] });
    }
  }
  const order = new Int32Array(groups.length);
  for (let row = 0; row < groups.length; row++) order[next[groups[row]]++] = row;
  return { order, blocks };
}

/** Scales the cells by a power of two, which is exact. */
function rescale(cells: Float64Array): void {
  const { min, max } = extent(cells);
  const factor = Math.min(2 ** 1023, WORKING_MAGNITUDE / powerOfTwoBelow(Math.max(-min, max)));
  for (let place = 0; place < cells.length; place++) cells[place] *= factor;
}

/** Keeps each row's sum over the group at hand, and closes it when the group ends. Rows are in sorted order. */
class Tally implements MeanDistances {
  readonly own: Float64Array;
  readonly nearest: Float64Array;
  readonly nearestGroup: Int32Array;

  constructor(
    private readonly order: Int32Array,
    private readonly groups: Int32Array,
    private readonly sizes: Int32Array,
  ) {
    this.own = new Float64Array(order.length);
    this.nearest = new Float64Array(order.length).fill(Infinity);
    this.nearestGroup = new Int32Array(order.length);
  }

  /** Takes the complete sums over a group for the places from `start` up to `end`, and clears them. */
  close(group: number, sums: Float64Array, start: number, end: number): void {
    const size = this.sizes[group];
    for (let place = start; place < end; place++) {
      const row = this.order[place];
      if (this.groups[row] === group) {
        this.own[row] = sums[place] / Math.max(1, size - 1);
      } else if (sums[place] / size < this.nearest[row]) {
        this.nearest[row] = sums[place] / size;
        this.nearestGroup[row] = group;
      }
    }
    sums.fill(0, start, end);
  }
}

function allocateDesks(arena: Arena, stripRows: number, width: number) {
  const desks = arena.records(Desk, arena.threadCount);
  const perRow = (count: number) => arena.allocate(Float64Array, stripRows * count);
  for (let thread = 0; thread < desks.length; thread++) {
    Object.assign(desks.at(thread), {
      sums: perRow(1),
      totals: perRow(1),
      stripPanels: perRow(width),
      products: perRow(TILE),
    });
  }
  return desks;
}

/** Compares each block with itself and all later ones, so every row meets the blocks in ascending order. */
function compareBlocks(arena: Arena, points: Points, blocks: readonly Block[], tally: Tally): void {
  const { cells, rowCount, width, metric } = points;
  const largestBlock = blocks.reduce((largest, { count }) => Math.max(largest, count), 0);
  const stripRows = Math.min(
    SUM_BLOCK_ROWS,
    STRIP_STEP * Math.max(4, Math.floor(STRIP_CELLS / width / STRIP_STEP)),
  );
  const ownSums = arena.allocate(Float64Array, largestBlock * blocks.length);
  const laterSums = arena.allocate(Float64Array, rowCount);
  const job = arena.struct(DistanceSumsJob, {
    metric: metricCode(metric),
    width,
    starts: arena.copy(Int32Array, [...blocks.map(({ start }) => start), rowCount]),
    strips: arena.allocate(Float64Array, cells.length + OVERREAD),
    stripRows,
    usesProducts: metric !== "manhattan" && width >= WIDE,
    ownPanels: arena.allocate(Float64Array, roundUp(largestBlock, TILE) * width, UNCLEARED),
    squares: arena.allocate(Float64Array, rowCount),
    blockCount: blocks.length,
    points: arena.copy(Float64Array, cells),
    ownSums,
    laterSums,
    desks: allocateDesks(arena, stripRows, width),
  });
  arena.run(cutStrips, job, { tasks: blocks.length, nanoseconds: 2 * cells.length });

  for (const [block, { group, start, count, endsGroup }] of blocks.entries()) {
    const tasks = Math.min(MAX_TASKS, blocks.length - block);
    job.block = block;
    job.taskCount = tasks;
    if (job.usesProducts) arena.run(packOwnBlock, job, ONE_TASK);
    arena.run(sumDistances, job, { tasks, nanoseconds: count * (rowCount - start) * (1 + width / 5) });

    const [sums, blockSums] = [laterSums.view, ownSums.view];
    for (let other = block, place = 0; other < blocks.length; other++) {
      for (let row = start; row < start + count; row++) sums[row] += blockSums[place++];
      if (blocks[other].endsGroup) tally.close(blocks[other].group, sums, start, start + count);
    }
    if (endsGroup) tally.close(group, sums, start + count, rowCount);
  }
}

/** `groups` gives each row's group, from 0, and `sizes` the number of rows in each. */
export function meanDistances(
  rows: { readonly cells: Float64Array; readonly width: number; readonly metric: Metric },
  groups: Int32Array,
  sizes: Int32Array,
): MeanDistances {
  const { order, blocks } = sortByGroup(groups, sizes);
  const points = toPoints(gatherRows(rows.cells, rows.width, order), rows.width, rows.metric);
  rescale(points.cells);
  const tally = new Tally(order, groups, sizes);
  withArena((arena) => compareBlocks(arena, points, blocks, tally));
  return tally;
}
