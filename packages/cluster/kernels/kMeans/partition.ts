// Which centre each row belongs to, and the bounds that spare most rows a search (Ding and others 2015,
// "Yinyang k-means"). By the triangle inequality, a distance changes by at most what its centre moved.
import { Span } from "@ml/core/kernels/span";
import { Centers } from "./centers";
import { Rows, TASK_ROWS } from "./rows";

export const NO_LABEL: i32 = -1;
/** Three lists of rows, the padding of the last, and a tile. */
export const SCRATCH_PER_THREAD: i32 = 3 * TASK_ROWS + 64;

@unmanaged
export class Partition {
  rows: Rows;
  centers: Centers;
  labels: Span<i32>;
  /** At least the distance to the row's own centre. */
  uppers: Span<f32>;
  /** For each row and group: at most the distance to any centre in it, other than the row's own. */
  lowers: Span<f32>;
  /** Whole vectors, unless there is only one group. */
  lowersPerRow: i32;
  /** Makes `assignRows` ignore the labels and bounds that it finds. */
  isFresh: bool;
  tasksPerRun: i32;

  /** From each task's first row on: the rows whose labels it changed, and their labels before. */
  movedRows: Span<i32>;
  formerLabels: Span<i32>;
  moveCounts: Span<i32>;

  scratch: Span<i32>;
  /** A group's worth of squared distances for each thread. */
  squares: Span<f64>;

  @inline lowersOf(row: i32): Span<f32> {
    return this.lowers.from(row * this.lowersPerRow);
  }

  @inline forgetLowers(row: i32): void {
    for (let group = 0; group < this.lowersPerRow; group++) this.lowersOf(row)[group] = 0;
  }

  @inline listsOf(thread: i32): Span<i32> {
    return this.scratch.from(thread * SCRATCH_PER_THREAD);
  }

  @inline tileOf(thread: i32): Span<f32> {
    return this.listsOf(thread)
      .from(3 * TASK_ROWS + 16)
      .as<f32>();
  }

  @inline squaresOf(thread: i32): Span<f64> {
    // The spare places keep the threads on different cache lines.
    return this.squares.from(thread * (this.centers.groupSize + 8));
  }
}

export class Bounds {
  /** A bit for each group whose lower bound does not exceed `upper`. */
  @inline static groupsWithin(lowers: Span<f32>, groupCount: i32, upper: f32): i32 {
    const limit = f32x4.splat(upper);
    let beyond = 0;
    let group = 0;
    do {
      beyond |= i32x4.bitmask(f32x4.gt(lowers.vector(group), limit)) << group;
      group += 4;
    } while (group < groupCount);
    return ~beyond & (-1 >>> (32 - groupCount));
  }
}
