import { decodeBase64 } from "../saving/base64.js";
import type { Heap, Struct } from "./heap.js";

/** A kernel module as build-kernels embeds it; or, in workerd, as the runtime has compiled it. */
export type KernelSource =
  { readonly base64: string; readonly sharedFlagOffset: number } | { readonly module: WebAssembly.Module };

/** An exported AssemblyScript function `(job, task, thread) => void`. */
export interface Kernel<Job extends Struct> {
  readonly source: KernelSource;
  readonly name: string;
  /** Never set: it ties the kernel to its job's type. */
  readonly job?: Job;
}

export type KernelFunction = (jobAddress: number, task: number, thread: number) => void;

/** The limits flag of a memory that has a maximum and is not shared. */
const UNSHARED_FLAG = 0x01;

const modules = /* @__PURE__ */ new WeakMap<KernelSource, WebAssembly.Module>();

export function compiledModule(source: KernelSource, heap: Heap): WebAssembly.Module {
  if ("module" in source) return source.module;
  let module = modules.get(source);
  if (!module) {
    const binary = decodeBase64(source.base64);
    if (!heap.shared) binary[source.sharedFlagOffset] = UNSHARED_FLAG;
    module = new WebAssembly.Module(binary);
    modules.set(source, module);
  }
  return module;
}
