// What the scripts that measure our side share.
import { type Features, type Table, toMatrix } from "@ml/core";
import type { Container } from "./measurement.js";

export { startJob, watchMemory } from "./host.js";

export function contain(table: Table, container: Container): Features {
  if (container === "table") return table;
  if (container === "records") return table.toRecords();
  if (container === "ndarray") return toMatrix(table);
  const hasCategories = table.columns.some(({ type }) => type === "category");
  return hasCategories ? table.toRecords().map(Object.values) : toMatrix(table).toArray();
}

export function time<Result>(repeats: number, call: () => Result): [Result, number[]] {
  let result: Result | undefined;
  const times = Array.from({ length: repeats + 1 }, () => {
    const start = performance.now();
    result = call();
    return performance.now() - start;
  });
  return [result as Result, times];
}

/** For calls too short to time alone: the mean time of one, in each run of `callCount`. */
export function timeEach(repeats: number, callCount: number, call: (index: number) => unknown): number[] {
  const [, totals] = time(repeats, () => {
    for (let index = 0; index < callCount; index++) call(index);
  });
  return totals.map((total) => total / callCount);
}

/** What making the data left behind is not the learner's to collect. */
export async function settle(repeats: number): Promise<void> {
  globalThis.gc?.();
  await new Promise((resolve) => setTimeout(resolve, repeats > 0 ? 1000 : 0));
  globalThis.gc?.();
}
