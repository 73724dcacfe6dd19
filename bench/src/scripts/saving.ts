// Measures saving a model as text, and loading it.
import { readFileSync } from "node:fs";
import { allModelTypes } from "@ml/auto";
import { type Features, loadModel, type Model, type ModelType, pipeline } from "@ml/core";
import { needsTarget } from "@ml/core/authoring";
import { multinomialNaiveBayes, tfidfVectorizer } from "@ml/text";
import { loadDataset } from "../datasets.js";
import type { Job, Ours } from "../measurement.js";
import { settle, startJob, time } from "../timing.js";

type Factory = (options: object) => { task: Model["task"]; fit(X: Features, y?: Float64Array): Model };

const { data, repeats, learner: name, options, corpus } = startJob<Job & Ours & { corpus?: string }>();
const types = allModelTypes();

function fitOnTable(): Model {
  const learner = (types.find(({ type }) => type === name) as ModelType & Factory)(options);
  const { X, y } = loadDataset(data).training;
  return needsTarget(learner.task) ? learner.fit(X, y) : learner.fit(X);
}

function fitOnText(file: string): Model {
  const { documents, labels }: { documents: string[]; labels: number[] } = JSON.parse(
    readFileSync(file, "utf8"),
  );
  return pipeline({ terms: tfidfVectorizer(), model: multinomialNaiveBayes() }).fit(documents, labels);
}

const model = corpus ? fitOnText(corpus) : fitOnTable();
await settle(repeats);

const [text, save] = time(repeats, () => JSON.stringify(model));
const [, load] = time(repeats, () => loadModel(text, types));
console.log(JSON.stringify({ save, load, savedBytes: text.length }));
