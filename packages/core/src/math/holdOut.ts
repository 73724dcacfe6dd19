import type { Random } from "./random.js";

export interface HeldOutRows {
  readonly kept: Int32Array;
  readonly heldOut: Int32Array;
}

/**
 * Holds out `count` of the rows at random. With `groups` (a class number for each row of the data),
 * each group gives its share, by largest remainder, and keeps at least one row; fewer than `count`
 * are held out only if that leaves no choice. Both parts keep the order of `rows`.
 */
export function holdOut(rows: Int32Array, count: number, random: Random, groups?: Int32Array): HeldOutRows {
  const groupOf = (row: number) => (groups ? groups[row] : 0);
  const sizes: number[] = [];
  for (let place = 0; place < rows.length; place++) {
    const group = groupOf(rows[place]);
    while (sizes.length <= group) sizes.push(0);
    sizes[group]++;
  }
  const shares = sizes.map((size) => (size * count) / rows.length);
  const quotas = shares.map((share, group) => Math.max(0, Math.min(Math.floor(share), sizes[group] - 1)));
  let total = quotas.reduce((sum, quota) => sum + quota, 0);

  let open = random
    .shuffle([...sizes.keys()])
    .sort((a, b) => shares[b] - quotas[b] - (shares[a] - quotas[a]));
  while (total < count && open.length > 0) {
    open = open.filter((group) => quotas[group] < sizes[group] - 1).slice(0, count - total);
    for (const group of open) quotas[group]++;
    total += open.length;
  }

  // Selection sampling: Knuth, The Art of Computer Programming, volume 2, algorithm 3.4.2 S.
  const parts = { kept: new Int32Array(rows.length - total), heldOut: new Int32Array(total) };
  let keptCount = 0;
  let heldOutCount = 0;
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    const group = groupOf(row);
    if (random.uniform() * sizes[group]-- < quotas[group]) {
      quotas[group]--;
      parts.heldOut[heldOutCount++] = row;
    } else {
      parts.kept[keptCount++] = row;
    }
  }
  return parts;
}
