import { Span } from "@ml/core/kernels/span";

export const NONE: i32 = -1;

/** Rows of the kernel matrix over the active variables, in a fixed amount of memory. It never changes a result. */
@unmanaged
export class RowCache {
  memory: Span<u8>;
  byteLength: i32;
  /** Fresh memory costs about as much as computing a narrow row. Beyond this much, spare slots go first. */
  bytesBeforeReuse: i32;

  slotOfPlace: Span<i32>;
  placeOfSlot: Span<i32>;
  /** Whether a slot has been read since the clock's hand last passed it. */
  wasRead: Span<bool>;
  /** A stack of slots whose variables have reached a bound, where most stay. */
  spares: Span<i32>;

  rowBytes: i32;
  capacity: i32;
  usedCount: i32;
  spareCount: i32;
  hand: i32;

  /** Empties the cache, for rows of a new length. */
  reset(placeCount: i32, rowBytes: i32): void {
    this.rowBytes = rowBytes;
    this.capacity = min(placeCount, this.byteLength / rowBytes);
    this.usedCount = 0;
    this.spareCount = 0;
    this.hand = 0;
    for (let place = 0; place < placeCount; place++) this.slotOfPlace[place] = NONE;
  }

  @inline has(place: i32): bool {
    return this.slotOfPlace[place] !== NONE;
  }

  @inline rowOf(place: i32): Span<u8> {
    const slot = this.slotOfPlace[place];
    this.wasRead[slot] = true;
    return this.memory.from(slot * this.rowBytes);
  }

  /** Says that a row is unlikely to be wanted again. */
  release(place: i32): void {
    const slot = this.slotOfPlace[place];
    this.wasRead[slot] = false;
    if (this.spareCount === this.capacity) return;
    this.spares[this.spareCount] = slot;
    this.spareCount++;
  }

  /** Makes room for a row, which the caller then fills. The row of `kept` stays. */
  admit(place: i32, kept: i32): Span<u8> {
    const slot = this.chooseSlot(this.slotOfPlace[kept]);
    if (slot === this.usedCount) this.usedCount++;
    else this.slotOfPlace[this.placeOfSlot[slot]] = NONE;
    this.assign(slot, place);
    return this.rowOf(place);
  }

  @inline assign(slot: i32, place: i32): void {
    this.placeOfSlot[slot] = place;
    this.slotOfPlace[place] = slot;
  }

  chooseSlot(keptSlot: i32): i32 {
    const hasRoom = this.usedCount < this.capacity;
    if (hasRoom && this.usedCount * this.rowBytes < this.bytesBeforeReuse) return this.usedCount;
    while (this.spareCount > 0) {
      this.spareCount--;
      const spare = this.spares[this.spareCount];
      if (!this.wasRead[spare] && spare !== keptSlot) return spare;
    }
    if (hasRoom) return this.usedCount;

    // The clock algorithm: the next slot that was not read during the last turn.
    while (this.wasRead[this.hand] || this.hand === keptSlot) {
      this.wasRead[this.hand] = false;
      this.hand = (this.hand + 1) % this.capacity;
    }
    return this.hand;
  }

  /** Keeps the rows and columns that go to the first `count` places. `sources` ascend, and undo `destinations`. */
  compact<Value>(sources: Span<i32>, destinations: Span<i32>, count: i32): void {
    // The type is not called T, which AssemblyScript would take in `as<T>` for that of the span itself.
    const oldCount = this.usedCount;
    const oldRowBytes = this.rowBytes;
    this.reset(count, count * <i32>sizeof<Value>());
    for (let slot = 0; slot < oldCount; slot++) {
      const place = destinations[this.placeOfSlot[slot]];
      if (place >= count) continue;
      this.assign(this.usedCount, place);
      this.usedCount++;
      const oldRow = this.memory.from(slot * oldRowBytes).as<Value>();
      const row = this.rowOf(place).as<Value>();
      for (let column = 0; column < count; column++) row[column] = oldRow[sources[column]];
    }
  }
}
