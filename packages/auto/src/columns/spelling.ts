// Finds the column or level that was meant, when it is spelled another way.
import type { ColumnInfo, Label } from "@ml/core";
import { describeValue, listValues } from "@ml/core/authoring";

/** A level without its letter case, its runs of spaces, a final full stop or its choice among Unicode's forms. */
export function foldLevel(text: string): string {
  return text.normalize("NFKC").toUpperCase().toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");
}

/** Likewise a column's name, and without what separates its words. */
export function foldName(text: string): string {
  return foldLevel(text).replace(/[ _.-]/g, "");
}

/** A function from a spelling to the item that has exactly it, or else to the only item that folds as it does. */
export function spellingMatcher<Item>(
  items: readonly Item[],
  fold: (text: string) => string,
): (text: string) => Item | undefined {
  const exact = new Map(items.map((item) => [String(item), item]));
  const folded = new Map<string, Item | undefined>();
  for (const [text, item] of exact) folded.set(fold(text), folded.has(fold(text)) ? undefined : item);
  return (text) => exact.get(text) ?? folded.get(fold(text));
}

/** A warning if two of a column's levels look like one that was typed in two ways. */
export function spellingDoubts({ name, levels }: ColumnInfo): string[] {
  const firstSpellings = new Map<string, Label>();
  for (const level of levels) {
    const key = foldLevel(String(level));
    const first = firstSpellings.get(key);
    if (first !== undefined) {
      const pair = `${describeValue(first)} and ${describeValue(level)}`;
      return [
        `In column ${describeValue(name)}, ${pair} are spelled differently, so they count as two values.`,
      ];
    }
    firstSpellings.set(key, level);
  }
  return [];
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
  const key = foldName(wanted);
  let nearest: string | undefined;
  let least = Infinity;
  for (const name of names) {
    const other = foldName(name);
    const distance = editDistance(key, other);
    const overlaps = Math.min(key.length, other.length) > 2 && (other.includes(key) || key.includes(other));
    if (distance < least && (overlaps || distance <= key.length / 3)) [nearest, least] = [name, distance];
  }
  return nearest;
}

/** The table's own name for a column. */
export function findColumn(wanted: string, names: readonly string[]): string {
  const found = spellingMatcher(names, foldName)(wanted);
  if (found !== undefined) return found;
  const nearest = nearestName(wanted, names);
  const advice =
    nearest === undefined
      ? `The columns are ${listValues(names, 30)}.`
      : `Did you mean ${describeValue(nearest)}?`;
  throw new Error(`There is no column ${describeValue(wanted)}. ${advice}`);
}
