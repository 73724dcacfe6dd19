import { formatBytes } from "./memoryLimit.js";

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;

/** The arrays that the arena can hold. */
export type TypedArray =
  | Uint8Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export interface TypedArrayType<Items extends TypedArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items;
  readonly BYTES_PER_ELEMENT: number;
}

function reserveMemory(shared: boolean): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
  } catch (cause) {
    throw new RangeError(
      "The system refused the addresses for a WebAssembly memory. Under a limit such as ulimit -v, " +
        "start Node with --disable-wasm-trap-handler.",
      { cause },
    );
  }
}

/** The WebAssembly memory that all kernels work in. It is shared wherever the platform allows. */
export class Heap {
  readonly shared = typeof SharedArrayBuffer !== "undefined";
  readonly memory = reserveMemory(this.shared);
  data = new DataView(this.memory.buffer);
  /** For clearing: shared memory is filled an element at a time, so the wider the better. */
  doubles = new Float64Array(this.memory.buffer);
  byteLength = PAGE_BYTES;

  growTo(byteLength: number): void {
    if (byteLength <= this.byteLength) return;
    // Growing stops every thread, and pages cost nothing until they are written, so take extra.
    const pages = Math.min(MAX_PAGES, Math.ceil((1.25 * byteLength) / PAGE_BYTES));
    try {
      this.memory.grow(pages - this.byteLength / PAGE_BYTES);
    } catch (cause) {
      throw new RangeError(
        `This job needs about ${formatBytes(byteLength)} of memory, which the system refused.`,
        { cause },
      );
    }
    this.data = new DataView(this.memory.buffer);
    this.doubles = new Float64Array(this.memory.buffer);
    this.byteLength = pages * PAGE_BYTES;
  }
}

/** An array in the arena. */
export class Span<Items extends TypedArray> {
  #view: Items | undefined;
  #viewedData: DataView | undefined;

  constructor(
    private readonly heap: Heap,
    readonly type: TypedArrayType<Items>,
    readonly address: number,
    readonly length: number,
  ) {}

  /** The elements. Ask again after any allocation: growing an unshared memory detaches its views. */
  get view(): Items {
    const { data } = this.heap;
    if (this.#viewedData !== data) {
      this.#view = new this.type(data.buffer as ArrayBuffer, this.address, this.length);
      this.#viewedData = data;
    }
    return this.#view as Items;
  }

  /** The part of this array from element `start` on. */
  from(start: number, length: number = this.length - start): Span<Items> {
    return new Span(this.heap, this.type, this.address + start * this.type.BYTES_PER_ELEMENT, length);
  }
}

/** A kernel's class, seen from TypeScript. build-kernels generates a subclass with its fields. */
export class Struct {
  // Only declared: defining fields on objects of so many classes is several times slower than assigning them.
  declare protected readonly heap: Heap;
  declare readonly address: number;

  constructor(heap: Heap, address: number) {
    this.heap = heap;
    this.address = address;
  }
}

export interface StructType<Item extends Struct> {
  new (heap: Heap, address: number): Item;
  readonly byteLength: number;
}

/** Structs that lie side by side in the arena. */
export class Records<Item extends Struct> {
  constructor(
    private readonly heap: Heap,
    private readonly type: StructType<Item>,
    readonly address: number,
    readonly length: number,
  ) {}

  at(index: number): Item {
    return new this.type(this.heap, this.address + index * this.type.byteLength);
  }

  from(start: number): Records<Item> {
    return new Records(this.heap, this.type, this.at(start).address, this.length - start);
  }
}
