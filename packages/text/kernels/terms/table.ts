// Numbers terms from 0 as they arrive: a hash table with linear probing, whose keys are stretches of bytes.
import { Records, Span } from "@ml/core/kernels/span";
import { murmurHash } from "./murmurHash";
import { Terms } from "./ngrams";

/** The number of a term that is not in the table. */
export const ABSENT: i32 = -1;

@unmanaged
export class Slot {
  hash: i32;
  /** The term's number plus 1, so that a cleared slot is free. */
  successor: i32;
  /** The term's place in the table's bytes, which saves a look at its bounds. */
  start: i32;
  length: i32;

  @inline term(): i32 {
    return this.successor - 1;
  }
}

@unmanaged
export class Table {
  count: i32;
  /** Term i is the bytes from bounds[i] up to bounds[i + 1]. There are 16 to spare after the last. */
  bounds: Span<i32>;
  bytes: Span<u8>;
  /** A power of two, and at least twice the count. */
  slotCount: i32;
  slots: Records<Slot>;
  /** Keeps the compiler from dropping the reads of `fetchAhead`. */
  fetched: i32;

  @inline homeOf(hash: i32): Slot {
    return this.slots.at(hash & (this.slotCount - 1));
  }

  /** The slot that holds the term, or else the free one where it belongs. */
  @inline slotFor(term: Span<u8>, length: i32, hash: i32): Slot {
    let place = hash;
    let slot: Slot;
    do {
      slot = this.homeOf(place++);
    } while (
      slot.successor !== 0 &&
      !(slot.hash === hash && slot.length === length && areEqual(term, this.bytes.from(slot.start), length))
    );
    return slot;
  }

  @inline fill(slot: Slot, term: i32, hash: i32): void {
    slot.hash = hash;
    slot.successor = term + 1;
    slot.start = this.bounds[term];
    slot.length = this.bounds[term + 1] - slot.start;
  }
}

/** Compares 16 bytes at a time, and so reads past the ends. */
function areEqual(a: Span<u8>, b: Span<u8>, length: i32): bool {
  let place = 0;
  let differences = 0;
  do {
    differences = i8x16.bitmask(i8x16.ne(a.vector(place), b.vector(place)));
    place += 16;
  } while (place < length && differences === 0);
  return differences === 0 || place - 16 + ctz(differences) >= length;
}

/** Gives a slot to each of the terms in the table's bytes. The slots must be clear. */
export function indexTable(table: Table): void {
  for (let term = 0; term < table.count; term++) {
    const bytes = table.bytes.from(table.bounds[term]);
    const length = table.bounds[term + 1] - table.bounds[term];
    const hash = murmurHash(bytes, length);
    table.fill(table.slotFor(bytes, length, hash), term, hash);
  }
}

@unmanaged
class MoveJob {
  table: Table;
  oldSlots: Records<Slot>;
  oldCount: i32;
}

/** Fills a table's clear slots from its former ones. Both go by the hash, so memory is read and written in order. */
export function moveSlots(job: MoveJob): void {
  const table = job.table;
  for (let index = 0; index < job.oldCount; index++) {
    const old = job.oldSlots.at(index);
    if (old.successor === 0) continue;
    let place = old.hash;
    while (table.homeOf(place).successor !== 0) place++;
    const slot = table.homeOf(place);
    slot.hash = old.hash;
    slot.successor = old.successor;
    slot.start = old.start;
    slot.length = old.length;
  }
}

/** Reads each term's first slot and its bytes. With no branch between them, the waits for memory overlap. */
function fetchAhead(table: Table, terms: Terms): void {
  let fetched = 0;
  for (let term = 0; term < terms.count; term++)
    fetched += table.bytes[table.homeOf(terms.hashes[term]).start];
  table.fetched = fetched;
}

@unmanaged
class LookUpJob {
  table: Table;
  terms: Terms;
}

/** Numbers the terms by the table, with ABSENT for those that it lacks. */
export function findTerms(job: LookUpJob): void {
  const table = job.table;
  const terms = job.terms;
  fetchAhead(table, terms);
  for (let term = 0; term < terms.count; term++)
    terms.numbers[term] = table.slotFor(terms.bytesOf(term), terms.lengths[term], terms.hashes[term]).term();
}

/** As `findTerms`, but a new term gets the next number. The table must have room for all to be new. */
export function addTerms(job: LookUpJob): void {
  const table = job.table;
  const terms = job.terms;
  fetchAhead(table, terms);
  for (let term = 0; term < terms.count; term++) {
    const length = terms.lengths[term];
    const slot = table.slotFor(terms.bytesOf(term), length, terms.hashes[term]);
    if (slot.term() === ABSENT) {
      const start = table.bounds[table.count];
      table.bytes.from(start).copyFrom(terms.bytesOf(term), length);
      table.bounds[table.count + 1] = start + length;
      table.fill(slot, table.count, terms.hashes[term]);
      table.count++;
    }
    terms.numbers[term] = slot.term();
  }
}

@unmanaged
class TakeJob {
  table: Table;
  /** The numbers of the terms to copy, which are overwritten. */
  terms: Span<i32>;
  count: i32;
  /** The copy, laid out as the table's terms are. */
  bounds: Span<i32>;
  bytes: Span<u8>;
}

/** It writes up to 16 bytes past the end. */
export function takeTerms(job: TakeJob): void {
  const table = job.table;
  // The lengths come first, so that no copy waits for the place where it is to go.
  for (let index = 0; index < job.count; index++) {
    const term = job.terms[index];
    job.bounds[index + 1] = job.bounds[index] + table.bounds[term + 1] - table.bounds[term];
    job.terms[index] = table.bounds[term];
  }
  for (let index = 0; index < job.count; index++) {
    const start = job.terms[index];
    const end = job.bounds[index];
    for (let place = 0; place < job.bounds[index + 1] - end; place += 16)
      job.bytes.setVector(end + place, table.bytes.vector(start + place));
  }
}
