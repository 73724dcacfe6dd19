import type { Program } from "assemblyscript";
import asc from "assemblyscript/asc";
import type { Transform } from "assemblyscript/transform";
import { type KernelInterface, readInterface } from "./interface.js";

export interface CompiledKernels extends KernelInterface {
  readonly binary: Uint8Array;
  /** Where the binary says that its memory is shared. */
  readonly sharedFlagOffset: number;
}

const FLAGS = [
  ["--optimizeLevel", "3", "--shrinkLevel", "0", "--noAssert", "--runtime", "stub", "--use", "abort="],
  ["--enable", "simd,threads", "--importMemory", "--sharedMemory", "--noExportMemory"],
  // 112 warns of vectors in any exported signature, even if only other kernel files import it.
  ["--disableWarning", "112"],
  ["--initialMemory", "1", "--maximumMemory", "65536", "--zeroFilledMemory"],
].flat();

/** The import "env"."memory" up to its limits flag, in the binary format. */
const MEMORY_IMPORT = Buffer.from("\x03env\x06memory\x02", "latin1");

export async function compile(entry: string): Promise<CompiledKernels> {
  let program: Program | undefined;
  const keepProgram: Partial<Transform> = {
    afterInitialize(initialized: Program) {
      program = initialized;
    },
  };
  const outputs = new Map<string, Uint8Array | string>();
  // Function names make profiles readable, and cost a few hundred bytes.
  const { error } = await asc.main([`${entry}.ts`, "-o", "wasm", "-t", "text", "--debug", ...FLAGS], {
    stderr: process.stderr,
    transforms: [keepProgram as Transform],
    writeFile: (name, contents) => void outputs.set(name, contents),
  });
  if (error || !program) throw error;

  if (/^ \(data /m.test(String(outputs.get("text")))) {
    throw new Error(
      `${entry} has static data, which would overwrite the arena. Strings, arrays, "new", Math.exp and ` +
        "Math.log all bring some; use spans and @ml/core/kernels/vectorMath instead.",
    );
  }
  const binary = Buffer.from(outputs.get("wasm") as Uint8Array);
  const sharedFlagOffset = binary.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length;
  return { binary, sharedFlagOffset, ...readInterface(program, entry) };
}
