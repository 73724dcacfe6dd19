// What models make of their scores.
import type { AnyModel, ClassifierModel, Label } from "@ml/core";
import type { Graph, Value } from "./graph.js";
import type { Tensor } from "./protobuf.js";

export const classesOf = (model: AnyModel) => (model as ClassifierModel).classes;

/** Labels keep their type if they have one in common. */
function tensorOfLabels(labels: readonly Label[]): Tensor {
  const [shape, data] = [[labels.length], labels.map(Number)];
  if (labels.every(Number.isSafeInteger)) return { type: "int64", shape, data };
  if (labels.every((label) => typeof label === "number")) return { type: "float64", shape, data };
  if (labels.every((label) => typeof label === "boolean")) return { type: "bool", shape, data };
  return { type: "string", shape, data: labels.map(String) };
}

/** `places` is a column of indexes into `labels`. */
export function outputLabels(graph: Graph, labels: readonly Label[], places: Value): void {
  const tensor = tensorOfLabels(labels);
  graph.output("prediction", graph.op("Gather", [tensor, places]), tensor.type);
}

export function outputClasses(
  graph: Graph,
  model: AnyModel,
  probabilities: Value,
  winner = graph.placeOfGreatest(probabilities),
): void {
  const classes = classesOf(model);
  outputLabels(graph, classes, winner);
  graph.output("probabilities", probabilities, "float64", classes.length);
}

export function outputNumbers(graph: Graph, values: Value): void {
  graph.output("prediction", values, "float64");
}

/** A score for each class. With two classes there is only that of the second, and the first has 0. */
export function scoresOfClasses(graph: Graph, model: AnyModel, scores: Value): Value {
  return classesOf(model).length === 2 ? graph.multiply(scores, [0, 1]) : scores;
}

export function outputSoftmax(graph: Graph, model: AnyModel, scores: Value): void {
  outputClasses(graph, model, graph.op("Softmax", [scoresOfClasses(graph, model, scores)], { axis: 1 }));
}

export const INVERSE_LINKS = {
  identity: (_: Graph, score: Value) => score,
  log: (graph: Graph, score: Value) => graph.op("Exp", [score]),
  inverse: (graph: Graph, score: Value) => graph.op("Reciprocal", [score]),
  logit: (graph: Graph, score: Value) =>
    graph.divide(1, graph.add(graph.op("Exp", [graph.op("Neg", [score])]), 1)),
};
