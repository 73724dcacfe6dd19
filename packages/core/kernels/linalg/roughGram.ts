// Sums of products about a point near the mean. Rows are centred in 64 bits and packed in 32. The
// products of one short chunk are summed in 32 bits, and the chunks' sums in 64.
import { Records, Span } from "../span";
import { Vector } from "../vectorMath";
import { CHUNK_ROWS } from "./gram";
import { addTile, emptyTile, lineOf, Panel, TILE } from "./tile";

/** The running sums of a share of the rows, all measured from the job's origin. */
@unmanaged
class RoughTally {
  sums: Span<f64>;
  /** The diagonal of the products, with nothing rounded to 32 bits. */
  squares: Span<f64>;
  /** The lower triangle of a square of side `paddedWidth`. */
  products: Span<f64>;
}

@unmanaged
class RoughGramJob {
  cells: Span<f64>;
  rowCount: i32;
  width: i32;
  /** Whole panels. */
  paddedWidth: i32;
  origin: Span<f64>;
  rowsPerTask: i32;
  tallies: Records<RoughTally>;
  /** For each thread, one tile and the chunk's panels. */
  scratch: Span<f32>;
  scratchLength: i32;
}

/** A task adds its own rows to its own tally. */
export function addRoughChunks(job: RoughGramJob, task: i32, thread: i32): void {
  const tally = job.tallies.at(task);
  const tile = job.scratch.from(thread * job.scratchLength);
  const panels = tile.from(TILE * Panel.lines<f32>());
  const end = min(job.rowCount, (task + 1) * job.rowsPerTask);
  for (let start = task * job.rowsPerTask; start < end; start += CHUNK_ROWS) {
    const depth = min(CHUNK_ROWS, end - start);
    for (let column = 0; column < job.paddedWidth; column += TILE) {
      packColumns(job, tally, start, depth, column, lineOf<f32>(panels, column, depth));
    }
    for (let across = 0; across < job.width; across += Panel.lines<f32>()) {
      const right = panels.from(across * depth);
      for (let down = across; down < job.width; down += TILE) {
        addTile<f32>(
          lineOf<f32>(panels, down, depth),
          right,
          depth,
          emptyTile<f32>(tile),
          Panel.lines<f32>(),
        );
        addWidened(tile, tally.products.from(down * job.paddedWidth + across), job.paddedWidth);
      }
    }
  }
}

/** Packs four columns. The last ones may run into the next row, which reaches only the padding of the sums. */
function packColumns(
  job: RoughGramJob,
  tally: RoughTally,
  start: i32,
  depth: i32,
  column: i32,
  panel: Span<f32>,
): void {
  const width = job.width;
  const originLow = job.origin.vector(column);
  const originHigh = job.origin.vector(column + 2);
  let sumLow = f64x2.splat(0);
  let sumHigh = sumLow;
  let squaresLow = sumLow;
  let squaresHigh = sumLow;
  let cells = job.cells.from(start * width + column);
  const end = panel.from(depth * Panel.lines<f32>());
  do {
    const low = f64x2.sub(cells.vector(0), originLow);
    const high = f64x2.sub(cells.vector(2), originHigh);
    sumLow = f64x2.add(sumLow, low);
    sumHigh = f64x2.add(sumHigh, high);
    squaresLow = Vector.line(squaresLow, low, low);
    squaresHigh = Vector.line(squaresHigh, high, high);
    panel.setVector(0, Panel.narrowed(low, high));
    cells = cells.from(width);
    panel = panel.from(Panel.lines<f32>());
  } while (panel !== end);
  Panel.addToRow<f64>(tally.sums.from(column), sumLow, sumHigh);
  Panel.addToRow<f64>(tally.squares.from(column), squaresLow, squaresHigh);
}

function addWidened(tile: Span<f32>, out: Span<f64>, stride: i32): void {
  for (let row = 0; row < TILE; row++) {
    const sums = tile.from(row * Panel.lines<f32>());
    const cells = out.from(row * stride);
    Panel.addToRow<f64>(cells, Panel.widened(sums), Panel.widened(sums.from(2)));
    Panel.addToRow<f64>(cells.from(4), Panel.widened(sums.from(4)), Panel.widened(sums.from(6)));
  }
}
