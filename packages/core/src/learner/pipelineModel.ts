import * as v from "valibot";
import type { Features } from "../data/features.js";
import { describeValue } from "../messages.js";
import { parseSaved, requireSound, savedWarnings } from "../saving/fields.js";
import { saveModel } from "../saving/saveAndLoad.js";
import type { AnyModel, PredictOptions, SavedModel, TransformerModel } from "./types.js";

export const PIPELINE = { type: "pipeline", formatVersion: 1 } as const;

type FittedList = readonly (readonly [name: string, model: AnyModel])[];

function inverseTransform(steps: FittedList, X: Features): Features {
  return steps.reduceRight((input, [name, model]) => {
    if (!("inverseTransform" in model))
      throw new TypeError(`pipeline: step ${describeValue(name)} has no inverse.`);
    return (model.inverseTransform as (X: Features) => Features)(input);
  }, X);
}

/** The methods of the last step, on rows that have been through the others. */
function methodsOf(steps: FittedList): object {
  const last = steps[steps.length - 1][1];
  const transformers = steps.slice(0, -1).map(([, model]) => model as TransformerModel);
  const prepared =
    <Result>(method: (X: Features, options?: PredictOptions) => Result) =>
    (X: Features, options?: PredictOptions): Result => {
      const input = transformers.reduce<Features>((rows, model) => model.transform(rows, options), X);
      return method.call(last, input, options);
    };
  switch (last.task) {
    case "regression":
      return { predict: prepared(last.predict) };
    case "classification":
      return {
        classes: last.classes,
        predict: prepared(last.predict),
        predictProba: prepared(last.predictProba),
      };
    case "clustering":
      return { labels: last.labels, predict: prepared(last.predict) };
    case "anomaly":
      return { predict: prepared(last.predict), decisionFunction: prepared(last.decisionFunction) };
    case "transform":
      return {
        outputSchema: last.outputSchema,
        transform: prepared(last.transform),
        inverseTransform: (X: Features) => inverseTransform(steps, X),
      };
  }
}

export function pipelineModel(steps: FittedList, ownWarnings: readonly string[]): AnyModel {
  const stepWarnings = steps.flatMap(([name, model]) =>
    model.warnings.map((warning) => `${name}: ${warning}`),
  );
  return Object.freeze({
    type: PIPELINE.type,
    task: steps[steps.length - 1][1].task,
    schema: steps[0][1].schema,
    steps: Object.freeze(Object.fromEntries(steps)),
    warnings: Object.freeze([...ownWarnings, ...stepWarnings]),
    ...methodsOf(steps),
    toJSON: () =>
      saveModel(PIPELINE, {
        steps: steps.map(([name, model]) => ({ name, model: model.toJSON() })),
        warnings: [...ownWarnings],
      }),
  }) as unknown as AnyModel;
}

export function loadPipeline(saved: SavedModel, loadPart: (part: unknown) => AnyModel): AnyModel {
  const { steps, warnings } = parseSaved(saved, {
    steps: v.pipe(v.array(v.object({ name: v.string(), model: v.unknown() })), v.nonEmpty()),
    warnings: savedWarnings(),
  });
  const fitted = steps.map(({ name, model }) => [name, loadPart(model)] as const);
  requireSound(
    fitted.slice(0, -1).every(([, model]) => model.task === "transform"),
    "a step before the last is not a transformer",
  );
  return pipelineModel(fitted, warnings);
}
