import { alignToSchema, columnTypesOf, loadAnyModel, predictionColumns } from "@ml/auto";
import { type AnyModel, setThreads, Table } from "@ml/core";
import { countOf } from "@ml/core/authoring";
import { writeCsv } from "@ml/data";
import { prepareOutput, readInput } from "./files.js";
import type { PredictFlags } from "./flags.js";
import { readData } from "./formats/dataFile.js";
import { describeFailure, warn } from "./messages.js";
import { readTable } from "./readTable.js";
import { notify, printCsv } from "./terminal.js";

/** Ours begin with their type. XGBoost's JSON has a learner, and its binary format starts "{L". */
async function parseModel(text: string, usage: string): Promise<AnyModel> {
  if (/^tree *\r?\n/.test(text)) return (await import("@ml/interop")).fromLightgbm(text);
  if (/^(\s*\{\s*"(learner|version)"|\{L)/.test(text)) return (await import("@ml/interop")).fromXgboost(text);
  if (/^\s*\{/.test(text)) return loadAnyModel(text);
  throw new Error(`It is not a saved model. The order is: ${usage}`);
}

/** One of our saved models, or one of XGBoost's or LightGBM's. */
export async function readModel(path: string, usage: string): Promise<AnyModel> {
  const text = new TextDecoder().decode(await readInput(path));
  try {
    return await parseModel(text, usage);
  } catch (cause) {
    throw new Error(`Cannot use ${JSON.stringify(path)}. ${describeFailure(cause)}`, { cause });
  }
}

export async function predict(modelPath: string, dataPath: string, flags: PredictFlags): Promise<void> {
  const save = flags.out === undefined ? undefined : prepareOutput(flags.out, [modelPath, dataPath]);
  setThreads(flags.threads);
  const model = await readModel(modelPath, "ml predict MODEL DATA");
  if (flags.probabilities && model.task !== "classification") {
    throw new Error("--probabilities needs a model of classes, and this one predicts numbers.");
  }

  const trainedType = columnTypesOf(model.schema);
  // Columns that the model does not use are read as text, which cannot fail.
  const typeOf = (name: string) => (model.schema.named ? (trainedType(name) ?? "text") : trainedType(name));
  const X = alignToSchema(
    readTable(await readData(dataPath, flags), flags, { typeOf, onWarning: warn }),
    model.schema,
  );
  const text = writeCsv(
    Table.fromColumns(predictionColumns(model, X, { probabilities: flags.probabilities, onWarning: warn })),
  );
  if (!save) return printCsv(text);
  save(text);
  notify(`Wrote ${countOf(X.rowCount, "prediction")} to ${flags.out}`);
}
