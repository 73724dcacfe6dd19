import { compareLabels, indexes } from "@ml/core/authoring";

/** Up to this many texts are sorted by comparing them whole. */
const FEW = 1000;
const SURROGATE = /[\ud800-\udfff]/;

const unitAt = (text: string, place: number) => (place < text.length ? text.charCodeAt(place) : -1);

/**
 * Three-way radix quicksort (Bentley and Sedgewick 1997). Texts that agree up to some place are split into those
 * with a lower, the same and a higher character there, so no beginning is compared twice.
 */
function sortByCodeUnits(texts: readonly string[], order: Int32Array): void {
  // The character of each text of the order at its range's place. Reading it from the text misses the cache.
  const units = new Int32Array(order.length);
  const pending = [{ start: 0, end: order.length, place: 0, isRead: false }];
  for (let range = pending.pop(); range; range = pending.pop()) {
    const { start, end, place } = range;
    if (!range.isRead)
      for (let item = start; item < end; item++) units[item] = unitAt(texts[order[item]], place);
    const pivot = units[(start + end) >> 1];
    let [lower, higher] = [start, end];
    for (let item = start; item < higher; ) {
      if (units[item] < pivot) swap(order, units, item++, lower++);
      else if (units[item] > pivot) swap(order, units, item, --higher);
      else item++;
    }
    if (lower - start > 1) pending.push({ start, end: lower, place, isRead: true });
    if (end - higher > 1) pending.push({ start: higher, end, place, isRead: true });
    if (higher - lower > 1 && pivot >= 0)
      pending.push({ start: lower, end: higher, place: place + 1, isRead: false });
  }
}

function swap(order: Int32Array, units: Int32Array, a: number, b: number): void {
  const index = order[a];
  const unit = units[a];
  order[a] = order[b];
  units[a] = units[b];
  order[b] = index;
  units[b] = unit;
}

/** The indexes of some texts, in the order of `compareLabels`. */
export function sortedOrder(texts: readonly string[]): Int32Array {
  const order = indexes(texts.length);
  if (texts.length > FEW) {
    sortByCodeUnits(texts, order);
    // Code units and code points are in the same order but for surrogates.
    if (!texts.some((text) => SURROGATE.test(text))) return order;
  }
  // An array's sort takes one pass over what is nearly sorted.
  return Int32Array.from([...order].sort((a, b) => compareLabels(texts[a], texts[b])));
}
