import type { Arena, Span } from "@ml/core/authoring";

/** Sorted cuts in the arena, followed by infinity up to a power of two, as the binary search takes them. */
export function paddedCuts(arena: Arena, cuts: Float64Array): Span<Float64Array> {
  const padded = arena.allocate(Float64Array, 2 ** (32 - Math.clz32(cuts.length)));
  padded.view.fill(Infinity).set(cuts);
  return padded;
}
