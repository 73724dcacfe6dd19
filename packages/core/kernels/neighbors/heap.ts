// A query's neighbours so far, as a binary heap with the farthest on top.
import { Span } from "../span";

/** The order of all results: by distance, and then by row. */
export function isFarther(distance: f64, row: i32, otherDistance: f64, otherRow: i32): bool {
  return bool(i32(distance > otherDistance) | (i32(distance === otherDistance) & i32(row > otherRow)));
}

/** Puts a neighbour at `place`, and lets it sink until neither child is farther. */
export function sink(
  distances: Span<f64>,
  rows: Span<i32>,
  size: i32,
  place: i32,
  distance: f64,
  row: i32,
): void {
  let hole = place;
  for (let child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    const sibling = min(child + 1, size - 1);
    child += <i32>isFarther(distances[sibling], rows[sibling], distances[child], rows[child]);
    if (!isFarther(distances[child], rows[child], distance, row)) break;
    distances[hole] = distances[child];
    rows[hole] = rows[child];
    hole = child;
  }
  distances[hole] = distance;
  rows[hole] = row;
}

export function makeHeap(distances: Span<f64>, rows: Span<i32>, size: i32): void {
  for (let place = (size >> 1) - 1; place >= 0; place--) {
    sink(distances, rows, size, place, distances[place], rows[place]);
  }
}

/** Turns a heap into a list, nearest first. */
export function sortHeap(distances: Span<f64>, rows: Span<i32>, size: i32): void {
  for (let last = size - 1; last > 0; last--) {
    const distance = distances[last];
    const row = rows[last];
    distances[last] = distances[0];
    rows[last] = rows[0];
    sink(distances, rows, last, 0, distance, row);
  }
}
