// The passes of greedy k-means++: a panel of candidates is tried on all rows, and the best becomes a seed.
import { Span } from "@ml/core/kernels/span";
import { orderSpatially } from "../spatialOrder";
import { squaredGap } from "../squaredGap";
import { Centers, PANEL_CENTERS } from "./centers";
import { Partition } from "./partition";
import { TASK_ROWS } from "./rows";
import { fillTile, TILE_ROWS } from "./tile";

@unmanaged
class Seeding {
  /** Its labels are each row's nearest seed so far. */
  partition: Partition;
  /** The squared distance to that seed, and each task's weighted sum of them. */
  squares: Span<f64>;
  potentials: Span<f64>;

  candidates: Centers;
  /** For each task and candidate, about how much it would lower the potential. */
  gains: Span<f32>;
  /** For each row, a bit for each candidate that may be nearer than its seed. */
  hopes: Span<u8>;
  /** The candidate to accept, and the seed that it has become. */
  winner: i32;
  seed: i32;

  /** For `orderSeeds`. */
  order: Span<i32>;
}

export function tryCandidates(job: Seeding, task: i32, thread: i32): void {
  const rows = job.partition.rows;
  const tile = job.partition.tileOf(thread);
  const panel = job.candidates.panels;
  const end = rows.endOf(task);
  const zero = f32x4.splat(0);
  let lowGains = zero;
  let highGains = zero;
  for (let first = task * TASK_ROWS; first < end; first += TILE_ROWS) {
    fillTile(
      rows.single(first),
      rows.single(first + 1),
      rows.single(first + 2),
      rows.single(first + 3),
      panel,
      rows.width,
      tile,
    );
    const tileEnd = min(end, first + TILE_ROWS);
    let entries = tile;
    let row = first;
    do {
      const allowance = f32x4.splat(<f32>job.squares[row] - rows.floors[row]);
      const weight = f32x4.splat(<f32>rows.weights[row]);
      const low = f32x4.sub(allowance, entries.vector(0));
      const high = f32x4.sub(allowance, entries.vector(4));
      lowGains = f32x4.add(lowGains, f32x4.mul(weight, f32x4.pmax(zero, low)));
      highGains = f32x4.add(highGains, f32x4.mul(weight, f32x4.pmax(zero, high)));
      // The sign bits mark the candidates that are certainly farther.
      job.hopes[row] = <u8>~(i32x4.bitmask(low) | (i32x4.bitmask(high) << 4));
      entries = entries.from(PANEL_CENTERS);
    } while (++row < tileEnd);
  }
  job.gains.setVector(task * PANEL_CENTERS, lowGains);
  job.gains.setVector(task * PANEL_CENTERS + 4, highGains);
}

export function acceptCandidate(job: Seeding, task: i32, thread: i32): void {
  const rows = job.partition.rows;
  const seed = job.partition.centers.point(job.seed);
  const hopeful = job.partition.listsOf(thread);
  const squares = job.squares;
  const weights = rows.weights;
  const hopes = job.hopes;
  const winner = job.winner;
  const first = task * TASK_ROWS;
  const end = rows.endOf(task);
  let count = 0;
  for (let row = first; row < end; row++) {
    hopeful[count] = row;
    count += (<i32>hopes[row] >> winner) & 1;
  }
  for (let place = 0; place < count; place++) {
    const row = hopeful[place];
    const square = squaredGap(rows.point(row), seed, rows.width);
    if (square < squares[row]) {
      squares[row] = square;
      job.partition.labels[row] = job.seed;
    }
  }
  let potential: f64 = 0;
  for (let row = first; row < end; row++) potential += weights[row] * squares[row];
  job.potentials[task] = potential;
}

/** Finds an order of the seeds in which each group is compact, so that most groups are far from any one row. */
export function orderSeeds(job: Seeding): void {
  const centers = job.partition.centers;
  orderSpatially(centers.cells, centers.width, job.order, centers.count, centers.groupSize, job.squares);
}
