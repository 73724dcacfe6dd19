import { describeValue, listValues } from "@ml/core/authoring";

/** Longer names are compared by their beginnings, which keeps the work small. */
const COMPARED_LENGTH = 64;

/** The pairs of neighbouring letters, with the two ends marked. Case and punctuation are left out. */
function letterPairs(name: string): Set<string> {
  const letters = `^${name
    .slice(0, COMPARED_LENGTH)
    .toLowerCase()
    .replace(/[\s._-]/g, "")}$`;
  // A pair is sorted, so that two swapped letters still match.
  return new Set(Array.from(letters.slice(1), (_, at) => [letters[at], letters[at + 1]].sort().join("")));
}

/** A sentence that offers the name most like `wanted`, by Dice's coefficient, or else lists the names. */
export function suggestName(wanted: string, names: readonly string[], plural: string): string {
  const wantedPairs = letterPairs(wanted);
  let nearest: string | undefined;
  let best = 0.35;
  for (const name of names) {
    const pairs = letterPairs(name);
    const sharedCount = [...pairs].filter((pair) => wantedPairs.has(pair)).length;
    const likeness = (2 * sharedCount) / (pairs.size + wantedPairs.size);
    if (likeness > best) [nearest, best] = [name, likeness];
  }
  return nearest === undefined
    ? `The ${plural} are ${listValues(names, 30)}.`
    : `Did you mean ${describeValue(nearest)}?`;
}
