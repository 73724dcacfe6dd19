import { countOf, option, type Rule } from "@ml/core/authoring";

/** Whether it is a share between 0 and 1, or a whole number of rows. */
function isSize(size: unknown): boolean {
  return typeof size === "number" && size > 0 && (size < 1 || Number.isInteger(size));
}

export function testSizeRule(): Rule<number> {
  return option.custom(0.25, "a share between 0 and 1, or a whole number of rows", isSize);
}

export function countTestRows(owner: string, testSize: number, rowCount: number): number {
  // 0.07 * 100 is a little over 7.
  const count = testSize < 1 ? Math.ceil(testSize * rowCount * (1 - 1e-14)) : testSize;
  if (count < rowCount) return count;
  throw new RangeError(
    `${owner}: a testSize of ${testSize} leaves none of ${countOf(rowCount, "row")} to train on.`,
  );
}
