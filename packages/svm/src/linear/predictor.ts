import { type Arena, checkPredictOptions, type Span, withArena } from "@ml/core/authoring";
import { evaluatePlanes, PlanesJob } from "../generated/planes.js";
import { areFinite, type Decide, overflowIn } from "../shared/decisions.js";
import type { Planes } from "./model.js";

/** A block and its decision values stay in the nearest cache. */
const NUMBERS_PER_BLOCK = 2048;

/** Planes in the arena, with room for a block of rows, so that predicting allocates nothing there. */
interface Uploaded {
  readonly job: PlanesJob;
  readonly blockRows: number;
  readonly cells: Span<Float64Array>;
  readonly decisions: Span<Float64Array>;
}

function upload(arena: Arena, { centers, coefficients, valuesAtCenter }: Planes): Uploaded {
  const [width, planeCount] = [centers.length, valuesAtCenter.length];
  const blockRows = Math.ceil(NUMBERS_PER_BLOCK / (width + planeCount));
  const cells = arena.allocate(Float64Array, blockRows * width, { cleared: false });
  const decisions = arena.allocate(Float64Array, blockRows * planeCount, { cleared: false });
  const job = arena.struct(PlanesJob, {
    width,
    planeCount,
    centers: arena.copy(Float64Array, centers),
    coefficients: arena.copy(Float64Array, coefficients),
    valuesAtCenter: arena.copy(Float64Array, valuesAtCenter),
    cells,
    decisions,
  });
  return { job, blockRows, cells, decisions };
}

export function deciderOf(planes: Planes): Decide {
  const { design } = planes;
  const planeCount = planes.valuesAtCenter.length;
  return (X, options, width, conclude) => {
    checkPredictOptions(design.type, options);
    const rows = design.match(X);
    const outputs = new Float64Array(rows.rowCount * width);
    withArena((arena) => {
      const { job, blockRows, cells, decisions } = arena.resident(planes, upload);
      for (let start = 0; start < rows.rowCount; start += blockRows) {
        const count = Math.min(blockRows, rows.rowCount - start);
        rows.readUnchecked(start, start + count, cells.view, 0);
        job.rowCount = count;
        arena.run(evaluatePlanes, job, { tasks: 1, nanoseconds: 0 });
        const block = count === blockRows ? decisions.view : decisions.view.subarray(0, count * planeCount);
        if (!areFinite(block)) {
          // A bad cell, for which this throws, or else an overflow.
          rows.read(start, start + count, cells.view, 0);
          throw overflowIn(block, start, planeCount);
        }
        conclude(block, outputs, start * width);
      }
    });
    rows.reportUnseen(options?.onWarning);
    return outputs;
  };
}
