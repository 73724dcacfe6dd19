import { type Arena, ONE_TASK, requireMemory, UNCLEARED, withArena } from "@ml/core/authoring";
import { CHUNK_ROWS, findProbabilities, ProbabilityJob } from "../generated/linear.js";
import { allocateChunks } from "./chunks.js";
import { outputsFor } from "./rowLoss.js";

const NUMBERS_PER_BLOCK = 2048;
const describeJob = () => "This prediction";

/** It stays in the arena, so that predicting a row allocates nothing there. */
function upload(arena: Arena, { classCount }: Softmax) {
  const outputs = outputsFor(classCount);
  const blockRows = Math.ceil(NUMBERS_PER_BLOCK / classCount);
  const scores = arena.allocate(Float64Array, blockRows * outputs, UNCLEARED);
  const out = arena.allocate(Float64Array, blockRows * classCount, UNCLEARED);
  const job = arena.struct(ProbabilityJob, {
    scores,
    classCount,
    out,
    chunk: allocateChunks(arena, 0, outputs).chunks.at(0),
    table: arena.allocate(Float64Array, classCount * CHUNK_ROWS, UNCLEARED),
  });
  return { job, blockRows, scores, out };
}

/** Turns scores into probabilities, row by row. With two classes, a row has only the second's log-odds. */
export class Softmax {
  constructor(readonly classCount: number) {}

  probabilities(allScores: Float64Array): Float64Array {
    const { classCount } = this;
    const outputs = outputsFor(classCount);
    const rowCount = allScores.length / outputs;
    requireMemory(8 * rowCount * classCount, describeJob);
    const result = new Float64Array(rowCount * classCount);
    withArena((arena) => {
      const { job, blockRows, scores, out } = arena.resident(this, upload);
      for (let start = 0; start < rowCount; start += blockRows) {
        const count = Math.min(blockRows, rowCount - start);
        const isWhole = count === rowCount;
        scores.view.set(isWhole ? allScores : allScores.subarray(start * outputs, (start + count) * outputs));
        job.rowCount = count;
        arena.run(findProbabilities, job, ONE_TASK);
        result.set(out.view.subarray(0, count * classCount), start * classCount);
      }
    });
    return result;
  }
}
