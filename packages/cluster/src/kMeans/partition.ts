import { type Arena, type Span, sum, UNCLEARED } from "@ml/core/authoring";
import type { Points } from "../frame.js";
import {
  assignRows,
  Measuring,
  measureOwnDistances,
  Partition as PartitionStruct,
  prepareRows,
  Rows,
  SCRATCH_PER_THREAD,
  TASK_ROWS,
} from "../generated/kMeans.js";
import { type Centers, groupingOf, padded } from "./centers.js";

const RUNS_PER_THREAD = 16;

export function partitionMemory(rowCount: number, width: number, clusterCount: number): number {
  const bytesPerRow =
    8 * width + 4 * padded(width) + 4 * padded(groupingOf(clusterCount, width).groupCount) + 48;
  return rowCount * bytesPerRow + 64 * clusterCount * width;
}

/** Weighted rows in the arena, each with the label of a centre. */
export class Partition {
  readonly weights: Span<Float64Array>;
  readonly labels: Span<Int32Array>;
  /** Each row's squared distance to its centre, and each task's weighted sum of them, as of `measure`. */
  readonly squares: Span<Float64Array>;
  readonly inertias: Span<Float64Array>;
  readonly rows: Rows;
  readonly struct: PartitionStruct;
  readonly tasks: number;
  readonly #lowers: Span<Float32Array>;
  readonly #uppers: Span<Float32Array>;
  readonly #measuring: Measuring;

  /** Every row has weight 1 at first. */
  constructor(
    readonly arena: Arena,
    readonly points: Points,
    readonly centers: Centers,
  ) {
    const { cells, rowCount, width } = points;
    const { groupSize, groupCount } = centers.struct;
    this.tasks = Math.ceil(rowCount / TASK_ROWS);
    this.weights = arena.allocate(Float64Array, rowCount, UNCLEARED);
    this.weights.view.fill(1);
    this.labels = arena.allocate(Int32Array, rowCount, UNCLEARED);
    this.squares = arena.allocate(Float64Array, rowCount, UNCLEARED);
    this.inertias = arena.allocate(Float64Array, this.tasks);
    const lowersPerRow = groupCount > 1 ? padded(groupCount) : 1;
    this.#lowers = arena.allocate(Float32Array, rowCount * lowersPerRow);
    this.#uppers = arena.allocate(Float32Array, rowCount, UNCLEARED);
    this.rows = arena.struct(Rows, {
      count: rowCount,
      width,
      cells,
      weights: this.weights,
      singles: arena.allocate(Float32Array, padded(rowCount) * padded(width), { cleared: width % 4 > 0 }),
      floors: arena.allocate(Float32Array, rowCount, UNCLEARED),
    });
    this.struct = arena.struct(PartitionStruct, {
      rows: this.rows,
      centers: centers.struct,
      labels: this.labels,
      uppers: this.#uppers,
      lowers: this.#lowers,
      lowersPerRow,
      isFresh: true,
      tasksPerRun: Math.ceil(this.tasks / (RUNS_PER_THREAD * arena.threadCount)),
      movedRows: arena.allocate(Int32Array, rowCount, UNCLEARED),
      formerLabels: arena.allocate(Int32Array, rowCount, UNCLEARED),
      moveCounts: arena.allocate(Int32Array, this.tasks),
      scratch: arena.allocate(Int32Array, SCRATCH_PER_THREAD * arena.threadCount, UNCLEARED),
      squares: arena.allocate(Float64Array, (groupSize + 8) * arena.threadCount, UNCLEARED),
    });
    this.#measuring = arena.struct(Measuring, {
      partition: this.struct,
      squares: this.squares,
      inertias: this.inertias,
    });
  }

  /** The options for a kernel that takes about this long for each cell. */
  pass(nanosecondsPerCell: number): { tasks: number; nanoseconds: number } {
    const { rowCount, width } = this.points;
    return { tasks: this.tasks, nanoseconds: rowCount * (width + 4) * nanosecondsPerCell };
  }

  /** Call it whenever the cells have changed. */
  prepare(): void {
    this.arena.run(prepareRows, this.rows, this.pass(0.5));
  }

  /** Gives each row its nearest centre, starting from nothing. */
  assignAfresh(): void {
    this.struct.isFresh = true;
    this.assign();
  }

  /** Keeps the labels as good guesses, and trusts no bound. */
  doubtLabels(): void {
    this.#lowers.view.fill(0);
    this.#uppers.view.fill(0);
    this.struct.isFresh = false;
  }

  /** Gives each row its nearest centre, after the centres have moved. */
  assign(): void {
    const { tasks, nanoseconds } = this.pass(0.5 + this.centers.count / 64);
    this.arena.run(assignRows, this.struct, {
      tasks: Math.ceil(tasks / this.struct.tasksPerRun),
      nanoseconds,
    });
    this.centers.forgetDrifts();
    this.struct.isFresh = false;
  }

  /** Gives the weighted sum of squared distances from the rows to their centres. */
  measure(): number {
    this.arena.run(measureOwnDistances, this.#measuring, this.pass(0.3));
    return sum(this.inertias.view);
  }
}
