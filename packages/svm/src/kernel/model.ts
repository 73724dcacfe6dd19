// What the three kernel models hold, show, save and compute.
import { Matrix, type Model } from "@ml/core";
import {
  type Arena,
  areFinite,
  checkPredictOptions,
  Design,
  packArray,
  parseSaved,
  requireSound,
  type Span,
  savedArray,
  savedDoubles,
  savedNumber,
  savedSchema,
  savedWarnings,
  UNCLEARED,
  withArena,
} from "@ml/core/authoring";
import * as v from "valibot";
import { type Decide, overflowIn } from "../shared/decisions.js";
import { requireLength } from "../shared/saved.js";
import { Scaler, type Scaling } from "../shared/scaling.js";
import { machineCount, sumsPerVector, type Terms, UploadedTerms } from "./expansion.js";
import type { Similarity } from "./kernelFunction.js";
import { KERNELS, MAX_DEGREE } from "./options.js";

/** One machine, or one for each pair of classes. */
export interface Machines extends Pick<Terms, "groupSizes" | "coefficients" | "intercepts"> {
  readonly design: Design;
  readonly scaling: Scaling;
  readonly similarity: Similarity;
  readonly supportRows: Int32Array;
  /** The support vectors, unscaled. */
  readonly vectors: Float64Array;
  readonly objectives: Float64Array;
  readonly iterations: number;
  readonly warnings: readonly string[];
}

/** Arrays and matrices are copies, made when they are asked for. */
export interface KernelModel extends Model {
  readonly supportVectorCount: number;
  /** Where the support vectors were in X: ascending, within each class. */
  readonly supportRows: Int32Array;
  /** In the units of X, with categories as indicators. */
  readonly supportVectors: Matrix;
  /** A column for each support vector. One row, or one for each class other than the support vector's own. */
  readonly dualCoefficients: Matrix;
  /** One for each machine. */
  readonly intercepts: Float64Array;
  /** The maximum of each machine's dual, which is the minimum of its primal. */
  readonly dualObjectives: Float64Array;
  readonly gamma: number;
  /** The solver's steps, over all the machines. */
  readonly iterations: number;
}

/** A frozen model, from the members that are its type's own. */
export function kernelModel<const Own extends object>(
  machines: Machines,
  own: Own,
): Omit<KernelModel, "task" | "toJSON"> & Own {
  const { design, supportRows, vectors, coefficients, groupSizes } = machines;
  const count = supportRows.length;
  return Object.freeze({
    type: design.type,
    ...own,
    schema: design.schema,
    warnings: Object.freeze(machines.warnings),
    supportVectorCount: count,
    gamma: machines.similarity.gamma,
    iterations: machines.iterations,
    get supportRows() {
      return supportRows.slice();
    },
    get supportVectors() {
      return new Matrix(vectors.slice(), [count, design.width], design.outputSchema);
    },
    get dualCoefficients() {
      return new Matrix(coefficients.slice(), [sumsPerVector(groupSizes.length), count]);
    },
    get intercepts() {
      return machines.intercepts.slice();
    },
    get dualObjectives() {
      return machines.objectives.slice();
    },
  });
}

function upload(arena: Arena, machines: Machines): { scaler: Scaler; terms: UploadedTerms } {
  const { similarity, groupSizes, coefficients, intercepts, vectors, scaling } = machines;
  const { width } = machines.design;
  const scaler = new Scaler(arena, scaling);
  function read(start: number, end: number, into: Span<Float64Array>): void {
    into.view.set(vectors.subarray(start * width, end * width));
    scaler.apply(into, end - start);
  }
  const terms = new UploadedTerms(arena, { similarity, width, groupSizes, coefficients, intercepts, read });
  return { scaler, terms };
}

export function deciderOf(machines: Machines): Decide {
  const { design, intercepts } = machines;
  return (X, options, width, conclude) => {
    checkPredictOptions(design.type, options);
    const rows = design.match(X);
    const outputs = new Float64Array(rows.rowCount * width);
    withArena((arena) => {
      const { scaler, terms } = arena.resident(machines, upload);
      const blockRows = Math.min(rows.rowCount, terms.blockRows);
      const cells = arena.allocate(Float64Array, blockRows * design.width, UNCLEARED);
      const workspace = terms.workspace(arena, blockRows);
      for (let start = 0; start < rows.rowCount; start += blockRows) {
        const count = Math.min(blockRows, rows.rowCount - start);
        rows.read(start, start + count, cells.view, 0);
        scaler.apply(cells, count);
        const decisions = terms.decide(arena, cells, count, workspace);
        if (!areFinite(decisions)) throw overflowIn(decisions, start, intercepts.length);
        conclude(decisions, outputs, start * width);
      }
    });
    rows.reportUnseen(options?.onWarning);
    return outputs;
  };
}

export function packMachines(machines: Machines): object {
  const { design, scaling, similarity, groupSizes, iterations, warnings } = machines;
  const { supportRows, vectors, coefficients, intercepts, objectives } = machines;
  const arrays = { ...scaling, supportRows, vectors, coefficients, intercepts, objectives };
  const packed = Object.entries(arrays).map(([name, values]) => [name, packArray(values)]);
  return {
    schema: design.schema,
    similarity,
    groupSizes,
    ...Object.fromEntries(packed),
    iterations,
    warnings,
  };
}

export function unpackMachines(type: string, saved: unknown, groupCount: number): Machines {
  const count = () => v.pipe(v.number(), v.safeInteger(), v.minValue(0));
  const { schema, origins, offsets, deviations, ...fields } = parseSaved(saved, {
    schema: savedSchema(),
    similarity: v.object({
      kernel: v.picklist(KERNELS),
      gamma: v.pipe(savedNumber(), v.minValue(0)),
      degree: v.pipe(count(), v.maxValue(MAX_DEGREE)),
      coef0: savedNumber(),
      single: v.boolean(),
    }),
    groupSizes: v.array(count()),
    origins: savedDoubles(),
    offsets: savedDoubles(),
    deviations: savedDoubles(),
    supportRows: savedArray(Int32Array),
    vectors: savedDoubles(),
    coefficients: savedDoubles(),
    intercepts: savedDoubles(),
    objectives: savedDoubles(),
    iterations: count(),
    warnings: savedWarnings(),
  });
  const design = new Design(type, schema);
  const scaling = { origins, offsets, deviations };
  const vectorCount = fields.groupSizes.reduce((total, size) => total + size, 0);
  requireSound(design.width > 0, "it has no columns");
  for (const [name, values] of Object.entries(scaling)) requireLength(name, values, design.width);
  requireLength("groupSizes", fields.groupSizes, groupCount);
  requireLength("supportRows", fields.supportRows, vectorCount);
  requireLength("vectors", fields.vectors, vectorCount * design.width);
  requireLength("coefficients", fields.coefficients, vectorCount * sumsPerVector(groupCount));
  requireLength("intercepts", fields.intercepts, machineCount(groupCount));
  return { design, scaling, ...fields };
}
