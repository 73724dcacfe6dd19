import { type Arena, type Records, type Span, UNCLEARED, withArena } from "@ml/core/authoring";
import type { Batch } from "../analysis/batch.js";
import {
  addTerms,
  findTerms,
  indexTable,
  LookUpJob,
  MoveJob,
  moveSlots,
  Slot,
  Table,
  TakeJob,
  takeTerms,
} from "../generated/terms.js";
import { runKernel } from "../runKernel.js";
import { spanWithRoom } from "../withRoom.js";
import { SPARE_ITEMS, type TermList } from "./termList.js";

/** A hash table in the arena, which numbers terms from 0. */
export class TermTable {
  readonly struct: Table;
  private bytes: Span<Uint8Array>;
  private bounds: Span<Int32Array>;
  private slots: Records<Slot> | undefined;
  private readonly job: LookUpJob;

  constructor(
    private readonly arena: Arena,
    list: TermList,
  ) {
    this.bytes = arena.allocate(Uint8Array, list.bytes.length + SPARE_ITEMS, UNCLEARED);
    this.bytes.view.set(list.bytes);
    this.bounds = arena.copy(Int32Array, list.bounds);
    this.struct = arena.struct(Table, { count: list.bounds.length - 1 });
    this.job = arena.struct(LookUpJob, { table: this.struct });
    this.makeRoom(0, 0);
  }

  get count(): number {
    return this.struct.count;
  }

  /** Gives each of the batch's terms its number, or ABSENT. */
  find({ terms }: Batch): void {
    this.job.terms = terms;
    runKernel(this.arena, findTerms, this.job);
  }

  /** As `find`, but a new term gets the next number. */
  add({ terms, byteCount }: Batch): void {
    // A token is in at most n of the n-grams.
    const { fewest, most } = terms;
    this.makeRoom(terms.count, (byteCount * (fewest + most) * (most - fewest + 1)) / 2);
    this.job.terms = terms;
    runKernel(this.arena, addTerms, this.job);
  }

  /** The terms by number, with spare bytes after the last. It looks into the arena, and lasts until the next allocation. */
  get list(): TermList {
    return { bytes: this.bytes.view, bounds: this.bounds.view.subarray(0, this.count + 1) };
  }

  /** A copy of the given terms, in that order. */
  take(terms: Int32Array): TermList {
    return withArena((arena) => {
      const bounds = arena.allocate(Int32Array, terms.length + 1);
      const bytes = arena.allocate(Uint8Array, this.bytes.length, UNCLEARED);
      const chosen = { terms: arena.copy(Int32Array, terms), count: terms.length };
      runKernel(arena, takeTerms, arena.struct(TakeJob, { table: this.struct, ...chosen, bounds, bytes }));
      return { bytes: bytes.view.slice(0, bounds.view[terms.length]), bounds: bounds.view.slice() };
    });
  }

  private makeRoom(moreTerms: number, moreBytes: number): void {
    const { arena, struct, count } = this;
    this.bytes = spanWithRoom(arena, this.bytes, this.bounds.view[count] + moreBytes + SPARE_ITEMS);
    this.bounds = spanWithRoom(arena, this.bounds, count + moreTerms + 1);
    struct.bytes = this.bytes;
    struct.bounds = this.bounds;
    if (2 * (count + moreTerms) < struct.slotCount) return;
    const slotCount = 2 ** Math.ceil(Math.log2(2 * (count + moreTerms) + 1));
    const oldSlots = this.slots;
    const move = oldSlots && arena.struct(MoveJob, { table: struct, oldSlots, oldCount: struct.slotCount });
    struct.slots = this.slots = arena.records(Slot, slotCount);
    struct.slotCount = slotCount;
    if (move) runKernel(arena, moveSlots, move);
    else runKernel(arena, indexTable, struct);
  }
}
