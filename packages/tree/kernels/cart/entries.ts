// An entry is a row's rank in some column above the row's number, so that sorting entries sorts rows.
import { radixSort, shellSort } from "@ml/core/kernels/order";
import { Span } from "@ml/core/kernels/span";

/** Missing values sort last. */
export const MISSING_RANK: i32 = i32.MAX_VALUE;
const SHORT_LIST: i32 = 64;

export function entryOf(rank: i32, row: i32): i64 {
  return ((<i64>rank) << 32) | <i64>row;
}

export function rankOf(entry: i64): i32 {
  return <i32>(entry >> 32);
}

export function rowOf(entry: i64): i32 {
  return <i32>entry;
}

/** Sorts entries whose rows are in ascending order. */
export function sortEntries(entries: Span<i64>, length: i32, spare: Span<i64>, counts: Span<i32>): void {
  if (length < SHORT_LIST) shellSort(entries, length);
  else if (radixSort(entries, spare, counts, length, 4) === spare) entries.copyFrom(spare, length);
}
