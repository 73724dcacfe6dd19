import { gather, ONE_TASK, withArena } from "@ml/core/authoring";
import { ColumnDescentJob, descendColumns } from "../../generated/linear.js";
import type { DescentRequest, LassoModel, Solved } from "../smoothLoss.js";
import type { Curvature } from "./curvature.js";
import { transposeOf } from "./standardized.js";

/** Sweeps over the model's places. The solution has a value for each of them. */
export function descendByColumns(
  { data, outputs, rows }: Curvature,
  { point, gradient, places, lasso, ridge }: LassoModel,
  { tolerance, maxSweeps }: DescentRequest,
): Solved {
  return withArena((arena) => {
    const start = gather(point, places);
    const solution = arena.copy(Float64Array, start);
    const job = arena.struct(ColumnDescentJob, {
      transposed: transposeOf(arena, data).struct,
      rows,
      lasso: arena.copy(Float64Array, lasso),
      ridge: arena.copy(Float64Array, ridge),
      count: places.length,
      places: arena.copy(Int32Array, places),
      start: arena.copy(Float64Array, start),
      gradient: arena.copy(Float64Array, gather(gradient, places)),
      point: solution,
      curvatures: arena.allocate(Float64Array, places.length),
      scoreChanges: arena.allocate(Float64Array, outputs * data.rowCount),
      meanChanges: arena.allocate(Float64Array, data.rowCount),
      largestChange: Infinity,
    });
    for (let sweep = 0; sweep < maxSweeps && job.largestChange > tolerance; sweep++)
      arena.run(descendColumns, job, ONE_TASK);
    return { solution: solution.view.slice(), converged: job.largestChange <= tolerance };
  });
}
