import type * as v from "valibot";
import { type Features, matchFeatures, readFeatures } from "../data/features.js";
import type { Matrix } from "../data/matrix.js";
import type { RowReader } from "../data/rowReader.js";
import type { Schema } from "../data/schema.js";
import { readWeights } from "../data/target.js";
import {
  checkFitOptions,
  checkPredictOptions,
  defineLearner,
  type LearnerFactory,
} from "../learner/defineLearner.js";
import { frozenCopy, type Rules } from "../learner/options.js";
import type {
  AnyMatrix,
  FitOptions,
  FitTransformer,
  PredictOptions,
  TransformerModel,
} from "../learner/types.js";
import { requireMemory } from "../runtime/memoryLimit.js";
import { parseSaved, savedSchema, savedWarnings } from "../saving/fields.js";
import { saveModel } from "../saving/saveAndLoad.js";
import { TrainingRows } from "./trainingRows.js";

/** How a fitted transformer works. */
export interface Transformation<Extras, Output = Matrix> {
  /** The columns in which `apply` wants X, if not those of training. */
  readonly inputSchema?: Schema;
  readonly outputSchema: Schema;
  /** It must read every row, since that is what checks the cells. `readMatrix` gives a copy of them all. */
  apply(rows: RowReader): Output;
  /** The model's own public members. */
  readonly extras: Extras;
}

export interface TransformerDefinition<Options, State, Extras, Output> {
  readonly type: string;
  readonly origin?: string;
  readonly formatVersion: number;
  readonly rules: Rules<Options>;
  checkOptions?(options: Readonly<Options>): void;
  /** Whether a missing cell is an error, which points to `imputer`. Default false. */
  readonly refusesMissing?: boolean;
  /** Everything that the model needs to remember, as plain JSON. */
  learn(rows: TrainingRows, options: Readonly<Options>): State;
  /** The check of a saved state. */
  savedState(): v.GenericSchema<unknown, State>;
  /** Called after fitting and after loading. It throws if the state does not suit the schema. */
  build(state: State, schema: Schema): Transformation<Extras, Output>;
}

/** A function that makes transformers, and that `loadModel` takes as the type of their models. */
export type TransformerFactory<Options, Fitted extends TransformerModel<AnyMatrix>> = LearnerFactory<
  "transform",
  Options,
  FitTransformer<Fitted>,
  Fitted
>;

interface Learned<State> {
  readonly schema: Schema;
  readonly state: State;
  readonly warnings: string[];
}

function createModel<Options, State, Extras, Output extends AnyMatrix>(
  definition: TransformerDefinition<Options, State, Extras, Output>,
  fields: Learned<State>,
): TransformerModel<Output> & Extras {
  const { type, refusesMissing } = definition;
  const { schema } = fields;
  const [state, warnings] = [frozenCopy(fields.state), frozenCopy(fields.warnings)];
  const { inputSchema = schema, outputSchema, apply, extras } = definition.build(state, schema);
  return Object.freeze({
    type,
    task: "transform" as const,
    schema,
    outputSchema,
    warnings,
    ...extras,
    transform(X: Features, options?: PredictOptions): Output {
      checkPredictOptions(type, options);
      const reader = matchFeatures(X, inputSchema);
      if (refusesMissing) reader.refuseMissing(type);
      const output = apply(reader);
      reader.reportUnseen(options?.onWarning);
      return output;
    },
    toJSON: () => saveModel(definition, { schema, state, warnings }),
  });
}

/** Adds what all transformers share: reading and matching X, saving, and loading. */
export function defineTransformer<Options, State, Extras, Output extends AnyMatrix = Matrix>(
  definition: TransformerDefinition<Options, State, Extras, Output>,
): TransformerFactory<Options, TransformerModel<Output> & Extras> {
  const { type, formatVersion, rules } = definition;
  return defineLearner({
    type,
    formatVersion,
    rules,
    task: "transform",
    origin: definition.origin,
    checkOptions: definition.checkOptions,
    fitWith:
      (options) =>
      (X: Features, fitOptions: FitOptions = {}) => {
        checkFitOptions(type, fitOptions);
        const reader = readFeatures(X);
        if (definition.refusesMissing) reader.refuseMissing(type);
        const { schema, rowCount } = reader;
        // Its output will need at least as much.
        requireMemory(
          8 * rowCount * schema.columns.length,
          () => `${type} on ${rowCount} × ${schema.columns.length}`,
        );
        const rows = new TrainingRows(reader, readWeights(fitOptions.weights, rowCount));
        const state = definition.learn(rows, options);
        rows.checkCells();
        fitOptions.onProgress?.({ completed: 1, total: 1 });
        return createModel(definition, { schema, state, warnings: rows.warnings });
      },
    load: (saved) =>
      createModel(
        definition,
        parseSaved(saved, {
          schema: savedSchema(),
          state: definition.savedState(),
          warnings: savedWarnings(),
        }) as Learned<State>,
      ),
  });
}
