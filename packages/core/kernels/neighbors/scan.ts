// Brute force: every query meets every row on the grid, and the few that pass are measured exactly.
import { Records, Span } from "../span";
import { MANHATTAN } from "./distances";
import { Grid, PANEL_ROWS } from "./grid";
import { Query, Search, TASK_QUERIES } from "./query";
import {
  findOneByDifferences,
  findOneByProducts,
  findPanelByDifferences,
  findPanelByProducts,
  TILE_QUERIES,
  Tile,
} from "./tile";

@unmanaged
export class ScanRows {
  grid: Grid;
  rowCount: i32;
  /** Row by row. If it is null, queries are offered lower bounds in place of distances. */
  points: Span<f64>;
  panels: Span<i32>;
  /** A chunk of rows stays in the cache while all of a task's queries pass over it. */
  chunkRows: i32;
  /**
   * Chunks are taken this far apart, round and round. In sorted data, rows taken in order would each
   * be nearer than the last, and all would pass.
   */
  chunkStep: i32;

  @inline panelAt(row: i32): Span<i32> {
    return this.panels.from((row / PANEL_ROWS) * this.grid.panelLength);
  }
}

@unmanaged
export class SnapJob {
  rows: ScanRows;
  firstChunk: i32;
  /** The rows from the start of that chunk on. */
  cells: Span<f64>;
}

/** Puts one chunk of rows on the grid. */
export function snapChunk(job: SnapJob, task: i32): void {
  const rows = job.rows;
  const start = (job.firstChunk + task) * rows.chunkRows;
  const end = min(rows.rowCount, start + rows.chunkRows);
  const cells = job.cells.from(task * rows.chunkRows * rows.grid.width);
  for (let row = start; row < end; row++)
    rows.grid.store(cells.from((row - start) * rows.grid.width), rows.panels, row);
}

/** Room for a `Scanner`'s own fields. */
const SCANNER_WORDS: i32 = 16;
/** The words of `scratch` that a thread needs, besides `TASK_QUERIES` for each word of a row. */
export const SCAN_SCRATCH: i32 = SCANNER_WORDS + 3 * TASK_QUERIES + TILE_QUERIES * PANEL_ROWS;

@unmanaged
export class ScanJob {
  search: Search;
  rows: ScanRows;
  /** Each thread's `Scanner`, and then its arrays. */
  scratch: Span<i32>;
  scratchPerThread: i32;
  /** How many chunks are scanned. */
  turnCount: i32;
  /** Where the queries are too few for the threads, this many tasks share each group, and divide the rows. */
  shareCount: i32;
  /** Each share then has stand-ins for the queries, and slots for those, so that it writes nothing in common. */
  standIns: Records<Query>;
  standInsPerShare: i32;
  standInRows: Span<i32>;
  standInDistances: Span<f64>;
  slotsPerShare: i32;

  /** The queries of a group, or a share's new stand-ins for them. */
  queriesOf(group: i32, share: i32): Records<Query> {
    const queries = this.search.taskQueries(group);
    if (this.shareCount === 1) return queries;
    const standIns = this.standIns.from(share * this.standInsPerShare + queries.at(0).index);
    for (let place = 0; place < this.search.taskSize(group); place++) {
      const query = queries.at(place);
      const slot = share * this.slotsPerShare + this.search.slots[query.index];
      standIns.at(place).standInFor(query, this.standInRows.from(slot), this.standInDistances.from(slot));
    }
    return standIns;
  }
}

/** One thread's part of a scan. */
@unmanaged
class Scanner extends Tile {
  rows: ScanRows;
  /** The queries that are still open. Each three in turn become the tile. */
  open: Span<Query>;
  openCount: i32;
  allThresholds: Span<i32>;
  ownTerms: Span<i32>;
  allWords: Span<i32>;
  work: f64;

  begin(rows: ScanRows, queries: Records<Query>, queryCount: i32): void {
    const scratch = changetype<Span<i32>>(this);
    this.rows = rows;
    this.open = scratch.from(SCANNER_WORDS).as<Query>();
    this.allThresholds = scratch.from(SCANNER_WORDS + TASK_QUERIES);
    this.ownTerms = this.allThresholds.from(TASK_QUERIES);
    this.scores = this.ownTerms.from(TASK_QUERIES);
    this.allWords = scratch.from(SCAN_SCRATCH);
    this.work = 0;
    this.openCount = queryCount;
    for (let place = 0; place < queryCount; place++) this.open[place] = queries.at(place);
    this.dropAnswered();
    this.pack();
  }

  greatestRowLimit(): i32 {
    let greatest = 0;
    for (let place = 0; place < this.openCount; place++) greatest = max(greatest, this.open[place].rowLimit);
    return greatest;
  }

  /** Drops the queries that want no more rows, and tells whether there were any. */
  dropAnswered(): bool {
    const before = this.openCount;
    this.openCount = 0;
    for (let place = 0; place < before; place++) {
      const query = this.open[place];
      this.open[this.openCount] = query;
      this.openCount += i32(query.rowLimit > 0);
    }
    return this.openCount < before;
  }

  /** Lays the open queries out in tiles. No score is above the threshold of an empty place. */
  pack(): void {
    const grid = this.rows.grid;
    for (let place = 0; place < TASK_QUERIES; place++) this.allThresholds[place] = i32.MAX_VALUE;
    for (let place = 0; place < this.openCount; place++) {
      const query = this.open[place];
      const lane = place % TILE_QUERIES;
      const words = this.allWords.from((place - lane) * grid.wordCount + lane);
      this.ownTerms[place] = grid.snap(query.point, words, TILE_QUERIES);
      this.updateThreshold(place);
    }
  }

  /** Passes the tile of the open queries from `first` on over the rows from `start` up to `end`. */
  sweep(first: i32, start: i32, end: i32): void {
    const rows = this.rows;
    const grid = rows.grid;
    const queryCount = min(TILE_QUERIES, this.openCount - first);
    this.words = this.allWords.from(first * grid.wordCount);
    this.thresholds = this.allThresholds.from(first);
    const endPanel = rows.panelAt(end + PANEL_ROWS - 1);
    for (let panel = rows.panelAt(start); panel !== endPanel; panel = panel.from(grid.panelLength)) {
      panel = this.nextPanel(queryCount, panel, endPanel);
      if (panel === endPanel) return;
      const firstRow = PANEL_ROWS * (rows.panels.distanceTo(panel) / grid.panelLength);
      for (let lane = 0; lane < queryCount; lane++) {
        const passed = this.passedRows(lane);
        if (passed !== 0) this.confirm(first + lane, firstRow, passed);
      }
    }
  }

  @inline private nextPanel(queryCount: i32, start: Span<i32>, end: Span<i32>): Span<i32> {
    const wordCount = this.rows.grid.wordCount;
    if (this.rows.grid.metric === MANHATTAN) {
      if (queryCount === 1) return findOneByDifferences(this, start, end, wordCount);
      return findPanelByDifferences(this, start, end, wordCount);
    }
    if (queryCount === 1) return findOneByProducts(this, start, end, wordCount);
    return findPanelByProducts(this, start, end, wordCount);
  }

  /** Offers an open query the rows of a panel that passed, which are the bits of `passed`. */
  private confirm(place: i32, firstRow: i32, passed: i32): void {
    const query = this.open[place];
    for (let bits = passed; bits !== 0; bits &= bits - 1) {
      const row = firstRow + ctz(bits);
      if (row >= this.rows.rowCount || !query.wants(row)) continue;
      query.offer(row, this.measure(place, row));
      this.work++;
    }
    this.updateThreshold(place);
  }

  @inline private measure(place: i32, row: i32): f64 {
    const grid = this.rows.grid;
    if (changetype<usize>(this.rows.points) !== 0) {
      return this.open[place].measure(this.rows.points.from(row * grid.width));
    }
    const score = this.scores[PANEL_ROWS * (place % TILE_QUERIES) + (row % PANEL_ROWS)];
    return grid.leastDistance(this.ownTerms[place], score);
  }

  private updateThreshold(place: i32): void {
    this.allThresholds[place] = this.rows.grid.threshold(this.ownTerms[place], this.open[place].reach);
  }
}

export function scanRows(job: ScanJob, task: i32, thread: i32): void {
  const rows = job.rows;
  const group = task / job.shareCount;
  const scanner = changetype<Scanner>(job.scratch.from(thread * job.scratchPerThread));
  scanner.begin(rows, job.queriesOf(group, task % job.shareCount), job.search.taskSize(group));
  const rowLimit = min(rows.rowCount, scanner.greatestRowLimit());
  const chunkCount = (rows.rowCount + rows.chunkRows - 1) / rows.chunkRows;
  for (
    let turn = task % job.shareCount;
    turn < job.turnCount && scanner.openCount > 0;
    turn += job.shareCount
  ) {
    const start = rows.chunkRows * <i32>((<i64>turn * rows.chunkStep) % chunkCount);
    const end = min(rowLimit, start + rows.chunkRows);
    for (let first = 0; first < scanner.openCount && start < end; first += TILE_QUERIES) {
      scanner.sweep(first, start, end);
    }
    if (scanner.dropAnswered()) scanner.pack();
  }
  job.search.work[task] += scanner.work;
}

/** After a scan in shares. */
export function absorbStandIns(job: ScanJob): void {
  const search = job.search;
  for (let share = 0; share < job.shareCount; share++) {
    const standIns = job.standIns.from(share * job.standInsPerShare);
    for (let index = 0; index < search.queryCount; index++)
      search.queries.at(index).absorb(standIns.at(index));
  }
}
