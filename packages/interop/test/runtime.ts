import type { AnyModel, Cell } from "@ml/core";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect } from "vitest";
import { type OnnxOptions, toOnnx } from "../src/index.js";
import { quietly, worstError } from "./sources.js";

env.wasm.numThreads = 1;
env.logLevel = "fatal";

export type Rows = readonly (readonly Cell[])[] | readonly Record<string, Cell>[];

/** Runs a file on rows whose cells are in the order of the model's columns. */
export async function run(bytes: Uint8Array, rows: Rows): Promise<InferenceSession.ReturnType> {
  const session = await InferenceSession.create(bytes, { logSeverityLevel: 4 });
  const cells = rows.map((row) => Object.values(row) as Cell[]);
  const feeds = session.inputMetadata.map((input, column) => {
    const { type, shape } = input as InferenceSession.TensorValueMetadata;
    const values = shape[1] === 1 ? cells.map((row) => row[column]) : cells.flat();
    const data = values.map((cell) => (type === "string" ? String(cell ?? "") : Number(cell ?? Number.NaN)));
    return [input.name, new Tensor(type as "float64", data as number[], [rows.length, Number(shape[1])])];
  });
  try {
    return await session.run(Object.fromEntries(feeds));
  } finally {
    await session.release();
  }
}

export async function expectSameInOnnx(
  model: AnyModel,
  rows: Rows,
  tolerance = 1e-11,
  options?: Partial<OnnxOptions>,
): Promise<void> {
  const outputs = await run(toOnnx(model, options), rows);
  const expectClose = (name: string, expected: ArrayLike<number>) =>
    expect(worstError(Array.from(outputs[name].data as Float64Array, Number), expected), name).toBeLessThan(
      tolerance,
    );
  if (model.task === "transform") return expectClose("output", model.transform(rows, quietly).data);
  if (model.task !== "classification") expectClose("prediction", model.predict(rows, quietly));
  else {
    const { type, data } = outputs.prediction;
    const convert = type === "bool" ? Boolean : type === "string" ? String : Number;
    expect(Array.from(data as unknown[], (label) => convert(label))).toEqual(model.predict(rows, quietly));
    if (outputs.probabilities) expectClose("probabilities", model.predictProba(rows, quietly).data);
    else expect(() => model.predictProba(rows, quietly)).toThrow("probability: false");
  }
  const { decisionFunction, transform } = model as unknown as Record<
    string,
    (...inputs: unknown[]) => Float64Array & { data?: Float64Array }
  >;
  for (const [name, method] of Object.entries({ decision: decisionFunction, distances: transform })) {
    const expected = outputs[name] && method?.(rows, quietly);
    if (expected) expectClose(name, expected.data ?? expected);
  }
}
