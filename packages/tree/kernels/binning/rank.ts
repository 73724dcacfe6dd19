import { Span } from "@ml/core/kernels/span";

export const RANKED_AT_ONCE: i32 = 8;

/** One step of a binary search: passes `step` more cuts if the value is above the last of them. */
function advance(cuts: Span<f64>, step: i32, value: f64): Span<f64> {
  const further = cuts.from(step);
  return select<Span<f64>>(further, cuts, value > further[-1]);
}

/**
 * Writes how many of the cuts lie below each of `count` values, which are `stride` apart; NaN gets
 * `missingRank`. The cuts are padded with infinity to a power of two. Eight searches run side by
 * side, so `ranks` must have room for `count` rounded up to a multiple of eight.
 */
export function rankValues(
  cuts: Span<f64>,
  cutCount: i32,
  missingRank: i32,
  values: Span<f64>,
  stride: i32,
  count: i32,
  ranks: Span<i32>,
): void {
  const firstStep = 1 << (31 - clz(cutCount | 1));
  const last = (count - 1) * stride;
  for (let index = 0; index < count; index += RANKED_AT_ONCE) {
    const place = index * stride;
    const valueA = values[place];
    const valueB = values[min(last, place + stride)];
    const valueC = values[min(last, place + 2 * stride)];
    const valueD = values[min(last, place + 3 * stride)];
    const valueE = values[min(last, place + 4 * stride)];
    const valueF = values[min(last, place + 5 * stride)];
    const valueG = values[min(last, place + 6 * stride)];
    const valueH = values[min(last, place + 7 * stride)];
    let a = cuts;
    let b = cuts;
    let c = cuts;
    let d = cuts;
    let e = cuts;
    let f = cuts;
    let g = cuts;
    let h = cuts;
    let step = firstStep;
    do {
      a = advance(a, step, valueA);
      b = advance(b, step, valueB);
      c = advance(c, step, valueC);
      d = advance(d, step, valueD);
      e = advance(e, step, valueE);
      f = advance(f, step, valueF);
      g = advance(g, step, valueG);
      h = advance(h, step, valueH);
      step >>= 1;
    } while (step > 0);
    const found = ranks.from(index);
    found[0] = Number.isNaN(valueA) ? missingRank : cuts.distanceTo(a);
    found[1] = Number.isNaN(valueB) ? missingRank : cuts.distanceTo(b);
    found[2] = Number.isNaN(valueC) ? missingRank : cuts.distanceTo(c);
    found[3] = Number.isNaN(valueD) ? missingRank : cuts.distanceTo(d);
    found[4] = Number.isNaN(valueE) ? missingRank : cuts.distanceTo(e);
    found[5] = Number.isNaN(valueF) ? missingRank : cuts.distanceTo(f);
    found[6] = Number.isNaN(valueG) ? missingRank : cuts.distanceTo(g);
    found[7] = Number.isNaN(valueH) ? missingRank : cuts.distanceTo(h);
  }
}
