// Reads what a kernel module exports from the compiler's own model, so layouts are written once.
import {
  type Class,
  ElementKind,
  type FunctionPrototype,
  type Global,
  type Program,
  type PropertyPrototype,
  type Type,
} from "assemblyscript";

export type FieldType =
  | { readonly kind: "scalar" | "span"; readonly element: string }
  | { readonly kind: "struct" | "records"; readonly struct: string };

export interface StructLayout {
  readonly name: string;
  readonly byteLength: number;
  readonly fields: readonly { name: string; offset: number; type: FieldType }[];
}

export interface KernelInterface {
  readonly kernels: readonly { name: string; job: string }[];
  readonly constants: readonly string[];
  readonly structs: readonly StructLayout[];
}

export function readInterface(program: Program, entry: string): KernelInterface {
  const structs: StructLayout[] = [];
  const seen = new Set<string>();

  function describeType(type: Type): FieldType {
    const owner = type.getClass();
    if (!owner) return { kind: "scalar", element: type.toString() };
    const [element] = owner.typeArguments ?? [];
    if (owner.prototype.name === "Span") return { kind: "span", element: element.toString() };
    if (owner.prototype.name === "Records") return { kind: "records", struct: addStruct(element) };
    return { kind: "struct", struct: addStruct(type) };
  }

  function addStruct(type: Type): string {
    const { name, members, nextMemoryOffset } = type.getClass() as Class;
    if (seen.has(name)) return name;
    seen.add(name);
    const fields = [...(members?.values() ?? [])]
      .filter((member) => member.kind === ElementKind.PropertyPrototype)
      .flatMap((member) => (member as PropertyPrototype).instance ?? [])
      .filter((property) => property.isField)
      .map((field) => ({ name: field.name, offset: field.memoryOffset, type: describeType(field.type) }));
    // Records.at rounds the same way.
    structs.push({ name, byteLength: Math.ceil(nextMemoryOffset / 8) * 8, fields });
    return name;
  }

  const kernels: { name: string; job: string }[] = [];
  const constants: string[] = [];
  for (const [name, element] of program.filesByName.get(entry)?.exports ?? []) {
    if (element.kind === ElementKind.Global && (element as Global).type.isNumericValue) constants.push(name);
    if (element.kind !== ElementKind.FunctionPrototype) continue;
    const [instance] = (element as FunctionPrototype).instances?.values() ?? [];
    kernels.push({ name, job: addStruct(instance.signature.parameterTypes[0]) });
  }
  return { kernels, constants, structs };
}
