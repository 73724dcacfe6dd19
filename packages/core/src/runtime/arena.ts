import { roundUp } from "../math/indexes.js";
import {
  Heap,
  Records,
  Span,
  type Struct,
  type StructType,
  type TypedArray,
  type TypedArrayType,
} from "./heap.js";
import { compiledModule, type Kernel, type KernelFunction, type KernelSource } from "./kernel.js";
import { requireMemory } from "./memoryLimit.js";
import { Pool } from "./pool.js";

/** Allocations start on a cache line, and a kernel may read or write up to the end of the last one. */
const ALIGNMENT = 64;
/** Kernels take address 0 as null, and are compiled on the promise that the first KiB is unused. */
const FIRST_ADDRESS = 1024;
/** Handing a call to the workers costs a microsecond or two. */
const NANOSECONDS_WORTH_SHARING = 8_000;
/** Starting a worker costs the caller about a millisecond, and the worker twenty-five. */
const NANOSECONDS_WORTH_A_POOL = 10_000_000;
const RESIDENT_BUDGET = 16 * 2 ** 20;

export interface RunOptions {
  readonly tasks: number;
  /** A rough time for all the tasks on one thread. Short calls stay on the caller's. */
  readonly nanoseconds: number;
  /** Work for the caller while the workers begin. It must not use the arena, other than its views. */
  readonly meanwhile?: () => void;
}

/** For a kernel that does all its work in one call, on the caller's thread. */
export const ONE_TASK: RunOptions = { tasks: 1, nanoseconds: 0 };

/** For an allocation that will be written before it is read. */
export const UNCLEARED = { cleared: false } as const;

const describeAllocation = () => "This job";

type Setters = ReadonlyMap<string, ((value: unknown) => void) | undefined>;

const knownSetters = /* @__PURE__ */ new WeakMap<object, Setters>();

/** Calling a struct's setters is several times as fast as assigning by a name that varies. */
function settersOf(type: StructType<Struct>): Setters {
  let setters = knownSetters.get(type);
  if (!setters) {
    const fields = Object.entries(Object.getOwnPropertyDescriptors(type.prototype));
    setters = new Map(fields.map(([name, { set }]) => [name, set]));
    knownSetters.set(type, setters);
  }
  return setters;
}

/** A stack allocator over the kernels' memory, and the way to run them. Get it from `withArena`. */
export class Arena {
  readonly heap = new Heap();
  /** How many threads may run a kernel. Its `thread` argument is less than this. */
  threadCount = 1;
  /** The end of the allocations. */
  top = FIRST_ADDRESS;
  /** The end of the resident uploads, which lie below all other allocations. */
  floor = FIRST_ADDRESS;
  pool: Pool | undefined;

  readonly #instances = new Map<KernelSource, WebAssembly.Exports>();
  readonly #residents = new WeakMap<object, { generation: number; value: unknown }>();
  #generation = 0;
  #newcomerBudget = RESIDENT_BUDGET;
  #unsharedNanoseconds = 0;
  #highWater = 0;

  /** An array of zeros; or, if it will be written before it is read, one that need not be `cleared`, or only from some element on. */
  allocate<Items extends TypedArray>(
    type: TypedArrayType<Items>,
    length: number,
    { cleared = true, clearedFrom = 0 } = {},
  ): Span<Items> {
    const size = type.BYTES_PER_ELEMENT;
    return new Span(this.heap, type, this.#reserve(length * size, cleared, clearedFrom * size), length);
  }

  copy<Items extends Exclude<TypedArray, BigInt64Array | BigUint64Array>>(
    type: TypedArrayType<Items>,
    values: ArrayLike<number>,
  ): Span<Items> {
    const span = this.allocate(type, values.length, UNCLEARED);
    span.view.set(values);
    return span;
  }

  /** A struct whose other fields are zero. */
  struct<Item extends Struct>(type: StructType<Item>, fields: Partial<Omit<Item, "address">>): Item {
    const item = new type(this.heap, this.#reserve(type.byteLength));
    const setters = settersOf(type);
    for (const name in fields) setters.get(name)?.call(item, fields[name as keyof typeof fields]);
    return item;
  }

  records<Item extends Struct>(
    type: StructType<Item>,
    length: number,
    { cleared = true } = {},
  ): Records<Item> {
    return new Records(this.heap, type, this.#reserve(length * type.byteLength, cleared), length);
  }

  /**
   * What `upload` puts in the arena, kept from call to call so that a model is not copied in for
   * every prediction. Call it before any other allocation, or the upload lasts for this scope alone.
   */
  resident<Key extends object, Value>(key: Key, upload: (arena: Arena, key: Key) => Value): Value {
    const known = this.#residents.get(key);
    if (known?.generation === this.#generation) return known.value as Value;
    if (this.top !== this.floor) return upload(this, key);

    // Nothing says when a model is no longer used, so all are evicted once newcomers have spent
    // the budget. Those that come back are alive, and add to the budget instead.
    if (this.#newcomerBudget < 0 && !known) {
      this.#generation++;
      this.#newcomerBudget = RESIDENT_BUDGET;
      this.floor = FIRST_ADDRESS;
      this.top = FIRST_ADDRESS;
    }
    const value = upload(this, key);
    this.#newcomerBudget += known ? this.top - this.floor : this.floor - this.top;
    this.floor = this.top;
    this.#residents.set(key, { generation: this.#generation, value });
    return value;
  }

  /** Calls the kernel once for each task, in no fixed order, on several threads where that pays. */
  run<Job extends Struct>(kernel: Kernel<Job>, job: NoInfer<Job>, options: RunOptions): void {
    const { tasks, nanoseconds, meanwhile } = options;
    const local = this.#exportsOf(kernel.source)[kernel.name] as KernelFunction;
    const worthSharing = tasks > 1 && nanoseconds > NANOSECONDS_WORTH_SHARING && this.threadCount > 1;
    const pool = worthSharing ? this.#poolFor(nanoseconds) : undefined;
    if (pool) {
      pool.run(kernel, local, job, tasks, meanwhile);
    } else {
      for (let task = 0; task < tasks; task++) local(job.address, task, 0);
      meanwhile?.();
    }
  }

  stopWorkers(): void {
    this.pool?.stop();
    this.pool = undefined;
    this.#unsharedNanoseconds = 0;
  }

  #poolFor(nanoseconds: number): Pool | undefined {
    this.#unsharedNanoseconds += nanoseconds;
    if (!this.pool && this.#unsharedNanoseconds > NANOSECONDS_WORTH_A_POOL) {
      this.pool = new Pool(this.heap);
      this.pool.startNodeWorkers(this.threadCount - 1);
    }
    return this.pool;
  }

  #exportsOf(source: KernelSource): WebAssembly.Exports {
    let exports = this.#instances.get(source);
    if (!exports) {
      const imports = { env: { memory: this.heap.memory } };
      exports = new WebAssembly.Instance(compiledModule(source, this.heap), imports).exports;
      this.#instances.set(source, exports);
    }
    return exports;
  }

  #reserve(byteLength: number, cleared = true, firstCleared = 0): number {
    const address = this.top;
    const padded = roundUp(byteLength, ALIGNMENT);
    requireMemory(address + padded - this.floor, describeAllocation);
    // Pages that were never handed out are zero already, and writing to them would make them real.
    const used = Math.min(padded, this.#highWater - address);
    this.heap.growTo(address + padded);
    if (cleared && used > firstCleared)
      this.heap.doubles.fill(0, (address + firstCleared) / 8, (address + used) / 8);
    this.top = address + padded;
    this.#highWater = Math.max(this.#highWater, this.top);
    return address;
  }
}
