// Builds an ONNX graph from calls that read like arithmetic on matrices. Rows lie along axis 0.
import {
  type Attribute,
  ELEMENT_TYPES,
  type ElementType,
  encodeModel,
  type Node,
  type Port,
  type Tensor,
} from "./protobuf.js";

/** The name of a tensor in the graph. */
export type Value = string;

/** Numbers are constants of 64 bits: a scalar, or a row that applies to every row. */
export type Operand = Value | Tensor | number | Float64Array | readonly number[];

export const OUTPUT_NAMES = ["prediction", "probabilities", "decision", "distances", "output"] as const;
export type OutputName = (typeof OUTPUT_NAMES)[number];

type Numbers = ArrayLike<number>;

export const doubles = (data: Numbers, shape = [data.length]): Tensor => ({ type: "float64", shape, data });
export const integers = (data: Numbers): Tensor => ({ type: "int64", shape: [data.length], data });
export const flags = (data: readonly boolean[]): Tensor => ({
  type: "bool",
  shape: [data.length],
  data: data.map(Number),
});

export class Graph {
  readonly #inputs: Port[] = [];
  readonly #outputs: Port[] = [];
  readonly #nodes: Node[] = [];
  readonly #constants = new Map<string, Tensor>();
  readonly #names = new Set<string>(["", ...OUTPUT_NAMES]);

  /** The input has this name, with an underscore after it if the name is taken. */
  input(port: Port): Value {
    const name = this.#claim(port.name);
    this.#inputs.push({ ...port, name });
    return name;
  }

  output(name: OutputName, value: Value, type: ElementType, width?: number): void {
    const inputs = width === undefined ? [this.op("Reshape", [value, integers([-1])])] : [value];
    this.#nodes.push({ name, operator: "Identity", inputs, attributes: {} });
    this.#outputs.push({ name, type, width });
  }

  /** A runtime's error about the node quotes its `label`. */
  op(
    operator: string,
    operands: readonly Operand[],
    attributes: Record<string, Attribute> = {},
    label = operator,
  ): Value {
    const inputs = operands.map((operand) => this.#valueOf(operand));
    const name = this.#claim(`${label}_${this.#names.size}`);
    this.#nodes.push({ name, operator, inputs, attributes });
    return name;
  }

  add(a: Operand, b: Operand): Value {
    return this.op("Add", [a, b]);
  }

  subtract(a: Operand, b: Operand): Value {
    return this.op("Sub", [a, b]);
  }

  multiply(a: Operand, b: Operand): Value {
    return this.op("Mul", [a, b]);
  }

  divide(a: Operand, b: Operand): Value {
    return this.op("Div", [a, b]);
  }

  where(condition: Operand, then: Operand, otherwise: Operand): Value {
    return this.op("Where", [condition, then, otherwise]);
  }

  cast(value: Value, type: ElementType): Value {
    return this.op("Cast", [value], { to: ELEMENT_TYPES[type] });
  }

  /** Each row's dot product with each of `count` vectors, which lie one after another. */
  dots(rows: Value, vectors: Numbers, count: number): Value {
    // onnxruntime would fold a scalar next to a MatMul into it, as a float.
    return this.op("Gemm", [rows, doubles(vectors, [count, vectors.length / count])], { transB: 1 });
  }

  columns(rows: Value, places: Numbers): Value {
    return this.op("Gather", [rows, integers(places)], { axis: 1 });
  }

  join(blocks: readonly Value[]): Value {
    return blocks.length === 1 ? blocks[0] : this.op("Concat", blocks, { axis: 1 });
  }

  sumOfRow(rows: Value): Value {
    return this.op("ReduceSum", [rows, integers([1])]);
  }

  /** A column with the place of each row's greatest value; of several, the first. */
  placeOfGreatest(rows: Value): Value {
    return this.op("ArgMax", [rows], { axis: 1 });
  }

  encode(name: string, metadata: Record<string, string>): Uint8Array {
    const parts = {
      inputs: this.#inputs,
      outputs: this.#outputs,
      nodes: this.#nodes,
      constants: this.#constants,
    };
    return encodeModel({ name, metadata, ...parts });
  }

  #claim(wanted: string): string {
    let name = wanted;
    while (this.#names.has(name)) name += "_";
    this.#names.add(name);
    return name;
  }

  #valueOf(operand: Operand): Value {
    if (typeof operand === "string") return operand;
    const name = this.#claim(`constant_${this.#names.size}`);
    const tensor =
      typeof operand === "number" ? doubles([operand], []) : "shape" in operand ? operand : doubles(operand);
    this.#constants.set(name, tensor);
    return name;
  }
}
