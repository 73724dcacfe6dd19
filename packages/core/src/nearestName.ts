import { describeValue, listValues } from "./messages.js";

/** Longer names are compared by their beginnings, which keeps the work small. */
const COMPARED_LENGTH = 200;

/** A level without its letter case, its runs of spaces, a final full stop or its choice among Unicode's forms. */
export function foldLevel(text: string): string {
  return text.normalize("NFKC").toUpperCase().toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");
}

/** Likewise a column's name, and without what separates its words. */
export function foldName(text: string): string {
  return foldLevel(text).replace(/[ _.-]/g, "");
}

/** Levenshtein's distance, with a swap of neighbours as one edit. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replace = last[j - 1] + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, replace, isSwap ? beforeLast[j - 2] + 1 : Infinity);
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length];
}

/** The name most like `wanted`, if any is a likely slip for it, or holds it as a part. */
export function nearestName(wanted: string, names: readonly string[]): string | undefined {
  const key = foldName(wanted.slice(0, COMPARED_LENGTH));
  let nearest: string | undefined;
  let least = Infinity;
  for (const name of names) {
    const other = foldName(name.slice(0, COMPARED_LENGTH));
    const distance = editDistance(key, other);
    const overlaps = Math.min(key.length, other.length) > 2 && (other.includes(key) || key.includes(other));
    if (distance < least && (overlaps || distance <= key.length / 3)) [nearest, least] = [name, distance];
  }
  return nearest;
}

/** A sentence that offers the name most like `wanted`, or else lists the names. */
export function suggestName(wanted: string, names: readonly string[], plural = "columns"): string {
  const nearest = nearestName(wanted, names);
  return nearest === undefined
    ? `The ${plural} are ${listValues(names, 30)}.`
    : `Did you mean ${describeValue(nearest)}?`;
}
