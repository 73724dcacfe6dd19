// Decision values: sums of β K(x, z) over support vectors z.
import { type Arena, ONE_TASK, type Span, UNCLEARED } from "@ml/core/authoring";
import {
  CHUNK_POINTS,
  Chunk,
  Expansion,
  expand,
  packPoints,
  ROWS_PER_TASK,
} from "../generated/kernelMachine.js";
import {
  bytesPerPoint,
  padPoints,
  type Similarity,
  scratchLength,
  uploadKernel,
  valueNanoseconds,
} from "./kernelFunction.js";

/** Support vectors in groups: one for each class, or else a single one. */
export interface Terms {
  readonly similarity: Similarity;
  readonly width: number;
  readonly groupSizes: readonly number[];
  /** A row of all the support vectors' coefficients for each other class, in order; or else a single row. */
  readonly coefficients: Float64Array;
  /** One for each machine. */
  readonly intercepts: Float64Array;
  /** Writes some support vectors, scaled, one after another. */
  read(start: number, end: number, into: Span<Float64Array>): void;
}

const MAX_BLOCK_ROWS = 1024;
const MAX_BLOCK_NUMBERS = 1 << 17;

export function sumsPerVector(groupCount: number): number {
  return Math.max(1, groupCount - 1);
}

export function machineCount(groupCount: number): number {
  return Math.max(1, (groupCount * (groupCount - 1)) / 2);
}

/** Pairs of classes are in the order (0, 1), (0, 2), …, (1, 2), …. */
function pairIndex(first: number, second: number, classCount: number): number {
  return (first * (2 * classCount - first - 3)) / 2 + second - 1;
}

function machineOf(group: number, sum: number, groupCount: number): number {
  return sum < group ? pairIndex(sum, group, groupCount) : pairIndex(group, sum + 1, groupCount);
}

/** Cuts the groups into chunks. `first` counts support vectors, and `start` padded points. */
function planChunks(
  groupSizes: readonly number[],
): { group: number; first: number; count: number; start: number }[] {
  const chunks = [];
  let first = 0;
  let start = 0;
  for (const [group, size] of groupSizes.entries()) {
    for (let done = 0; done < size; done += CHUNK_POINTS) {
      const count = Math.min(CHUNK_POINTS, size - done);
      chunks.push({ group, first, count, start });
      first += count;
      start += padPoints(count);
    }
  }
  return chunks;
}

/** Support vectors in the arena. */
export class UploadedTerms {
  /** How many rows to pass to `decide` at once. */
  readonly blockRows: number;
  readonly #job: Expansion;
  /** The machine that each of a row's partial sums belongs to. */
  readonly #machines: Int32Array;
  readonly #intercepts: Float64Array;
  readonly #chunkCount: number;
  readonly #scratchLength: number;
  readonly #rowNanoseconds: number;

  constructor(arena: Arena, terms: Terms) {
    const { similarity, width, groupSizes } = terms;
    const plan = planChunks(groupSizes);
    const sumCount = sumsPerVector(groupSizes.length);
    const vectorCount = terms.coefficients.length / sumCount;
    const pointCount = plan.reduce((total, { count }) => total + padPoints(count), 0);
    const pointBytes = bytesPerPoint(similarity, width);
    const points = arena.allocate(Uint8Array, pointCount * pointBytes);
    const coefficients = arena.allocate(Float64Array, pointCount * sumCount);
    const chunks = arena.records(Chunk, plan.length);
    const rows = arena.allocate(Float64Array, Math.min(vectorCount, CHUNK_POINTS) * width, UNCLEARED);
    const kernel = uploadKernel(arena, similarity, width);
    const job = arena.struct(Expansion, {
      kernel,
      chunks,
      chunkCount: plan.length,
      sumCount,
      coefficients,
      rows,
    });

    this.#machines = new Int32Array(plan.length * sumCount);
    for (const [index, { group, first, count, start }] of plan.entries()) {
      Object.assign(chunks.at(index), { start, count: padPoints(count) });
      terms.read(first, first + count, rows);
      Object.assign(job, { points: points.from(start * pointBytes), rowCount: count });
      arena.run(packPoints, job, ONE_TASK);
      for (let sum = 0; sum < sumCount; sum++) {
        const own = terms.coefficients.subarray(sum * vectorCount + first, sum * vectorCount + first + count);
        coefficients.view.set(own, start * sumCount + sum * padPoints(count));
        this.#machines[index * sumCount + sum] = machineOf(group, sum, groupSizes.length);
      }
    }
    job.points = points;
    this.#job = job;
    this.#intercepts = terms.intercepts;
    this.#scratchLength = scratchLength(width);
    this.#chunkCount = plan.length;
    this.#rowNanoseconds = pointCount * (valueNanoseconds(similarity, width) + sumCount / 4);
    const fitting = Math.ceil(MAX_BLOCK_NUMBERS / (width + this.#machines.length + terms.intercepts.length));
    this.blockRows = Math.min(MAX_BLOCK_ROWS, fitting);
  }

  /** Room for `decide` to work on so many rows at a time. */
  workspace(arena: Arena, rowCount: number): Span<Float64Array> {
    const length =
      arena.threadCount * this.#scratchLength + rowCount * (this.#machines.length + this.#intercepts.length);
    return arena.allocate(Float64Array, length, UNCLEARED);
  }

  /** Gives the decision values of scaled rows, row by row. They last until the next call. */
  decide(
    arena: Arena,
    rows: Span<Float64Array>,
    rowCount: number,
    workspace: Span<Float64Array>,
  ): Float64Array {
    const job = this.#job;
    job.rows = rows;
    job.rowCount = rowCount;
    const partialSums = workspace.from(arena.threadCount * this.#scratchLength);
    job.partialSums = partialSums;
    job.scratch = workspace;
    const tasks = this.#chunkCount * Math.ceil(rowCount / ROWS_PER_TASK);
    arena.run(expand, job, { tasks, nanoseconds: rowCount * this.#rowNanoseconds });
    const sums = partialSums.view;
    const start = rowCount * this.#machines.length;
    const decisions = sums.subarray(start, start + rowCount * this.#intercepts.length);
    for (let row = 0; row < rowCount; row++) this.#addUp(sums, row, decisions);
    return decisions;
  }

  #addUp(sums: Float64Array, row: number, decisions: Float64Array): void {
    const machines = this.#machines;
    const intercepts = this.#intercepts;
    const start = row * intercepts.length;
    for (let machine = 0; machine < intercepts.length; machine++)
      decisions[start + machine] = intercepts[machine];
    for (let place = 0; place < machines.length; place++) {
      decisions[start + machines[place]] += sums[row * machines.length + place];
    }
  }
}
