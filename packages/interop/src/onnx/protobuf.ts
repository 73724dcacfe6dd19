// The messages of onnx.proto that a model needs. The numbers are those of its fields and enumerations.
import { PbfWriter } from "pbf";

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int64: 7, string: 8, bool: 9, float64: 11 } as const;
export type ElementType = keyof typeof ELEMENT_TYPES;

export type Tensor = { readonly shape: readonly number[] } & (
  | { readonly type: "string"; readonly data: readonly string[] }
  | { readonly type: Exclude<ElementType, "string" | "float32">; readonly data: ArrayLike<number> }
);

/** A whole number, a list of them, a list of texts, or a tensor. */
export type Attribute = number | readonly number[] | { readonly strings: readonly string[] } | Tensor;

export interface Node {
  readonly name: string;
  readonly operator: string;
  readonly inputs: readonly string[];
  readonly attributes: Readonly<Record<string, Attribute>>;
}

/** An input or an output. Its first dimension is the number of rows, and `width` is its second, if it has one. */
export interface Port {
  readonly name: string;
  readonly type: ElementType;
  readonly width?: number;
}

export interface ModelParts {
  readonly name: string;
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  readonly constants: ReadonlyMap<string, Tensor>;
  /** Each has one output, which has the node's name. */
  readonly nodes: readonly Node[];
  readonly metadata: Readonly<Record<string, string>>;
}

const IR_VERSION = 10;
const STANDARD_OPSET = 21;
const ML_DOMAIN = "ai.onnx.ml";
/** The version of that domain which each operator needs. */
const ML_OPSETS: Readonly<Record<string, number>> = { LabelEncoder: 4, TreeEnsemble: 5 };
const ATTRIBUTE_TYPES = { int: 2, tensor: 4, ints: 7, strings: 8 };

function writeNested(pbf: PbfWriter, field: number, write: () => void): void {
  pbf.writeMessage(field, write, undefined);
}

function bytesOf(type: ElementType, data: ArrayLike<number>): Uint8Array {
  if (type === "float64") return new Uint8Array(Float64Array.from(data).buffer);
  if (type === "int64") return new Uint8Array(BigInt64Array.from(Array.from(data, BigInt)).buffer);
  return Uint8Array.from(data);
}

function writeTensor(pbf: PbfWriter, tensor: Tensor, name?: string): void {
  for (const length of tensor.shape) pbf.writeVarintField(1, length);
  pbf.writeVarintField(2, ELEMENT_TYPES[tensor.type]);
  if (name) pbf.writeStringField(8, name);
  if (tensor.type === "string") for (const text of tensor.data) pbf.writeStringField(6, text);
  else pbf.writeBytesField(9, bytesOf(tensor.type, tensor.data));
}

function writeAttribute(pbf: PbfWriter, name: string, value: Attribute): void {
  const writeType = (type: keyof typeof ATTRIBUTE_TYPES) => pbf.writeVarintField(20, ATTRIBUTE_TYPES[type]);
  pbf.writeStringField(1, name);
  if (typeof value === "number") {
    writeType("int");
    pbf.writeVarintField(3, value);
  } else if ("shape" in value) {
    writeType("tensor");
    writeNested(pbf, 5, () => writeTensor(pbf, value));
  } else if ("strings" in value) {
    writeType("strings");
    for (const text of value.strings) pbf.writeStringField(9, text);
  } else {
    writeType("ints");
    pbf.writePackedVarint(8, value as number[]);
  }
}

function writeNode(pbf: PbfWriter, { name, operator, inputs, attributes }: Node): void {
  for (const input of inputs) pbf.writeStringField(1, input);
  pbf.writeStringField(2, name);
  pbf.writeStringField(3, name);
  pbf.writeStringField(4, operator);
  for (const [key, value] of Object.entries(attributes))
    writeNested(pbf, 5, () => writeAttribute(pbf, key, value));
  if (operator in ML_OPSETS) pbf.writeStringField(7, ML_DOMAIN);
}

function writePort(pbf: PbfWriter, { name, type, width }: Port): void {
  function writeShape(): void {
    writeNested(pbf, 1, () => pbf.writeStringField(2, "rows"));
    if (width !== undefined) writeNested(pbf, 1, () => pbf.writeVarintField(1, width));
  }
  function writeTensorType(): void {
    pbf.writeVarintField(1, ELEMENT_TYPES[type]);
    writeNested(pbf, 2, writeShape);
  }
  pbf.writeStringField(1, name);
  writeNested(pbf, 2, () => writeNested(pbf, 1, writeTensorType));
}

function writeGraph(pbf: PbfWriter, { name, nodes, constants, inputs, outputs }: ModelParts): void {
  for (const node of nodes) writeNested(pbf, 1, () => writeNode(pbf, node));
  pbf.writeStringField(2, name);
  for (const [key, tensor] of constants) writeNested(pbf, 5, () => writeTensor(pbf, tensor, key));
  for (const port of inputs) writeNested(pbf, 11, () => writePort(pbf, port));
  for (const port of outputs) writeNested(pbf, 12, () => writePort(pbf, port));
}

export function encodeModel(parts: ModelParts): Uint8Array {
  const pbf = new PbfWriter();
  const mlOpset = parts.nodes.reduce(
    (version, { operator }) => Math.max(version, ML_OPSETS[operator] ?? 0),
    0,
  );
  pbf.writeVarintField(1, IR_VERSION);
  pbf.writeStringField(2, "@ml/interop");
  writeNested(pbf, 7, () => writeGraph(pbf, parts));
  for (const [domain, version] of Object.entries({
    "": STANDARD_OPSET,
    ...(mlOpset > 0 && { [ML_DOMAIN]: mlOpset }),
  })) {
    writeNested(pbf, 8, () => {
      pbf.writeStringField(1, domain);
      pbf.writeVarintField(2, version);
    });
  }
  for (const [key, value] of Object.entries(parts.metadata)) {
    writeNested(pbf, 14, () => {
      pbf.writeStringField(1, key);
      pbf.writeStringField(2, value);
    });
  }
  // A copy, so that the result's buffer holds nothing else.
  return pbf.finish().slice();
}
