// Changes to a fold's training rows. The test rows are never touched.
import type { Random } from "@ml/core";
import { gather } from "@ml/core/authoring";
import { placesByCode } from "./splitter.js";

export type Sampling = "up" | "down";

/** The rows of each class that occurs among them. Without classes, they are all of one. */
function rowsByClass(rows: Int32Array, classCodes?: ArrayLike<number>): number[][] {
  if (!classCodes) return [[...rows]];
  return placesByCode(gather(classCodes, rows))
    .filter((places) => places.length > 0)
    .map((places) => Array.from(places, (place) => rows[place]));
}

/**
 * Makes the classes equally common. "down" draws from each, without replacement, as many rows as the rarest
 * has. "up" keeps every row, and adds draws with replacement until each has as many as the commonest.
 */
export function balanceClasses(
  rows: Int32Array,
  classCodes: ArrayLike<number>,
  sampling: Sampling,
  random: Random,
): Int32Array {
  const classes = rowsByClass(rows, classCodes);
  const pick = sampling === "up" ? Math.max : Math.min;
  const size = classes.reduce((chosen, members) => pick(chosen, members.length), classes[0].length);
  const balanced = classes.flatMap((members) => {
    if (members.length >= size) return random.shuffle(members, size).slice(0, size);
    return Array.from(
      { length: size },
      (_, place) => members[place] ?? members[random.integer(members.length)],
    );
  });
  return Int32Array.from(balanced).sort();
}

/**
 * `count` of the rows at random, with each class in proportion, and every class as soon as there is room.
 * With the same random numbers, a larger sample contains a smaller one.
 */
export function subsample(
  rows: Int32Array,
  count: number,
  classCodes: ArrayLike<number> | undefined,
  random: Random,
): Int32Array {
  const queue = rowsByClass(rows, classCodes).flatMap((members) =>
    random.shuffle(members).map((row, place) => ({ row, turn: place / members.length })),
  );
  queue.sort((a, b) => a.turn - b.turn);
  return Int32Array.from(queue.slice(0, count), ({ row }) => row).sort();
}
