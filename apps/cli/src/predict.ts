import { alignToSchema, columnTypesOf, loadAnyModel } from "@ml/auto";
import {
  type AnyModel,
  type ClassifierModel,
  type ColumnInput,
  setThreads,
  Table,
  type TransformerModel,
} from "@ml/core";
import { countOf } from "@ml/core/authoring";
import { writeCsv } from "@ml/data";
import { prepareOutput, readInput } from "./files.js";
import type { PredictFlags } from "./flags.js";
import { describeFailure, warn } from "./messages.js";
import { readTable } from "./readTable.js";
import { notify, printCsv } from "./terminal.js";

async function readModel(path: string): Promise<Exclude<AnyModel, TransformerModel>> {
  const text = new TextDecoder().decode(await readInput(path));
  try {
    if (!/^\s*\{/.test(text)) throw new Error("It is not a saved model. The order is: ml predict MODEL DATA");
    const model = loadAnyModel(text);
    if (model.task === "transform") throw new Error("It transforms columns, and predicts nothing.");
    return model;
  } catch (cause) {
    throw new Error(`Cannot use ${JSON.stringify(path)}. ${describeFailure(cause)}`, { cause });
  }
}

function probabilityColumns(model: ClassifierModel, X: Table): ColumnInput[] {
  // Predicting the labels has reported the unseen levels already.
  const probabilities = model.predictProba(X, { onWarning: () => {} });
  return model.classes.map((label, code) => ({
    name: `probability_${label}`,
    values: probabilities.column(code),
  }));
}

export async function predict(modelPath: string, dataPath: string, flags: PredictFlags): Promise<void> {
  const save = flags.out === undefined ? undefined : prepareOutput(flags.out, [modelPath, dataPath]);
  setThreads(flags.threads);
  const model = await readModel(modelPath);
  const isClassifier = model.task === "classification";
  if (flags.probabilities && !isClassifier) {
    throw new Error("--probabilities needs a model of classes, and this one predicts numbers.");
  }

  const trainedType = columnTypesOf(model.schema);
  // Columns that the model does not use are read as text, which cannot fail.
  const typeOf = (name: string) => (model.schema.named ? (trainedType(name) ?? "text") : trainedType(name));
  const X = alignToSchema(
    readTable(await readInput(dataPath), flags, { typeOf, onWarning: warn }),
    model.schema,
  );
  const values = model.predict(X, { onWarning: warn });
  const text = writeCsv(
    Table.fromColumns([
      { name: "prediction", type: isClassifier ? "category" : "number", values },
      ...(flags.probabilities && isClassifier ? probabilityColumns(model, X) : []),
    ]),
  );
  if (!save) return printCsv(text);
  save(text);
  notify(`Wrote ${countOf(X.rowCount, "prediction")} to ${flags.out}`);
}
