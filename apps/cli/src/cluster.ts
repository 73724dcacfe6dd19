import { type ExplorationPlan, planExploration } from "@ml/auto";
import type { ExploringFlags } from "./commands/cluster.js";
import { readTable } from "./readTable.js";

const splitList = (list: string) => list.split(",").map((name) => name.trim());

/** Reads a file with no target, and chooses its columns as the flags say. */
export function planFromFile(
  bytes: Uint8Array,
  flags: ExploringFlags,
  onWarning: (message: string) => void,
): ExplorationPlan {
  const { columns = [], drop = [], keep = [], scale } = flags;
  // A column that is dropped need not make sense.
  const dropped = new Set([...drop, ...drop.flatMap(splitList)]);
  const table = readTable(bytes, flags, {
    typeOf: (name) => (dropped.has(name) ? "text" : undefined),
    onWarning,
  });
  const namesIn = (lists: readonly string[]) =>
    lists.flatMap((list) => (table.columnNames.includes(list) ? list : splitList(list)));
  return planExploration(table, {
    columns: namesIn(columns),
    drop: namesIn(drop),
    keep: namesIn(keep),
    scale,
  });
}
