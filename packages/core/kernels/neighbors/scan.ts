// Brute force: every query meets every row on the grid, and the few that pass are measured exactly.
import { Span } from "../span";
import { MANHATTAN, pairSum } from "./distances";
import { findPanelByDifferences, findPanelByProducts, Grid, PANEL_ROWS, TILE_QUERIES, Tile } from "./grid";
import { Query, Search, TASK_QUERIES } from "./query";

@unmanaged
export class ScanRows {
  grid: Grid;
  rowCount: i32;
  /** Row by row. */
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
}

/** Puts one chunk of rows on the grid. */
export function snapChunk(job: SnapJob, task: i32): void {
  const rows = job.rows;
  const start = (job.firstChunk + task) * rows.chunkRows;
  const end = min(rows.rowCount, start + rows.chunkRows);
  for (let row = start; row < end; row++)
    rows.grid.store(rows.points.from(row * rows.grid.width), rows.panels, row);
}

/** Room for a `Scanner`'s own fields. */
const SCANNER_WORDS: i32 = 16;
/** The words of `scratch` that a thread needs, besides `TASK_QUERIES` for each word of a row. */
export const SCAN_SCRATCH: i32 = SCANNER_WORDS + 2 * TASK_QUERIES + TILE_QUERIES * PANEL_ROWS;

@unmanaged
export class ScanJob {
  search: Search;
  rows: ScanRows;
  /** Each thread's `Scanner`, and then its arrays. */
  scratch: Span<i32>;
  scratchPerThread: i32;
}

/** One thread's part of a scan. */
@unmanaged
class Scanner extends Tile {
  rows: ScanRows;
  /** The queries that are still open. Each four in turn become the tile. */
  open: Span<Query>;
  openCount: i32;
  allThresholds: Span<i32>;
  allWords: Span<i32>;
  work: f64;

  begin(rows: ScanRows): void {
    const scratch = changetype<Span<i32>>(this);
    this.rows = rows;
    this.open = scratch.from(SCANNER_WORDS).as<Query>();
    this.allThresholds = scratch.from(SCANNER_WORDS + TASK_QUERIES);
    this.scores = this.allThresholds.from(TASK_QUERIES);
    this.allWords = scratch.from(SCAN_SCRATCH);
    this.work = 0;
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
      query.squaredGridLength = grid.snap(query.point, words, TILE_QUERIES);
      this.allThresholds[place] = grid.threshold(query.squaredGridLength, query.reach);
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
      panel =
        grid.metric === MANHATTAN
          ? findPanelByDifferences(this, panel, endPanel, grid.wordCount)
          : findPanelByProducts(this, panel, endPanel, grid.wordCount);
      if (panel === endPanel) return;
      const firstRow = PANEL_ROWS * (rows.panels.distanceTo(panel) / grid.panelLength);
      for (let lane = 0; lane < queryCount; lane++) {
        const passed = this.passedRows(lane);
        if (passed !== 0) this.confirm(this.open[first + lane], lane, firstRow, passed);
      }
    }
  }

  /** Offers a query the rows of a panel that passed, which are the bits of `passed`. */
  private confirm(query: Query, lane: i32, firstRow: i32, passed: i32): void {
    const grid = this.rows.grid;
    for (let bits = passed; bits !== 0; bits &= bits - 1) {
      const row = firstRow + ctz(bits);
      if (row >= this.rows.rowCount || !query.wants(row)) continue;
      const cells = this.rows.points.from(row * grid.width);
      const sum = pairSum(grid.metric, query.point, cells, 1, grid.width, 1);
      if (sum <= query.sumLimit) query.offer(row, query.distanceTo(cells, 1, sum));
      this.work++;
    }
    this.thresholds[lane] = grid.threshold(query.squaredGridLength, query.reach);
  }
}

export function scanRows(job: ScanJob, task: i32, thread: i32): void {
  const search = job.search;
  const rows = job.rows;
  const queries = search.queries.from(thread * TASK_QUERIES);
  const queryCount = search.taskSize(task);
  const scanner = changetype<Scanner>(job.scratch.from(thread * job.scratchPerThread));
  scanner.begin(rows);
  scanner.openCount = queryCount;
  let rowLimit = 0;
  for (let place = 0; place < queryCount; place++) {
    const query = queries.at(place);
    query.begin(search, task * search.queriesPerTask + place);
    scanner.open[place] = query;
    rowLimit = max(rowLimit, min(rows.rowCount, query.rowLimit));
  }

  const chunkCount = (rows.rowCount + rows.chunkRows - 1) / rows.chunkRows;
  for (let turn = 0, chunk = 0; turn < chunkCount && scanner.openCount > 0; turn++) {
    if (scanner.dropAnswered() || turn === 0) scanner.pack();
    const start = chunk * rows.chunkRows;
    const end = min(rowLimit, start + rows.chunkRows);
    for (let first = 0; first < scanner.openCount && start < end; first += TILE_QUERIES) {
      scanner.sweep(first, start, end);
    }
    chunk = (chunk + rows.chunkStep) % chunkCount;
  }

  for (let place = 0; place < queryCount; place++) queries.at(place).finish();
  search.work[task] = scanner.work;
}
