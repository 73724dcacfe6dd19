// The two forms in which a package ships a kernel module. Its manifest's "#kernels/*" chooses between them.
import type { CompiledKernels } from "./compile.js";

/** The files of dist/kernels, by name. Cloudflare's workerd compiles no bytes, and takes only imported modules. */
export function binaryFiles(
  entry: string,
  { binary, sharedFlagOffset }: CompiledKernels,
): Record<string, string | Uint8Array> {
  const embedded = { base64: Buffer.from(binary).toString("base64"), sharedFlagOffset };
  return {
    [`${entry}.js`]: `export const source = ${JSON.stringify(embedded)};\n`,
    [`${entry}.d.ts`]: 'export declare const source: import("@ml/core/authoring").KernelSource;\n',
    [`${entry}.workerd.js`]: `import module from "./${entry}.wasm";\nexport const source = { module };\n`,
    [`${entry}.wasm`]: binary,
  };
}
