import { Span } from "@ml/core/kernels/span";

/**
 * Puts the items whose rows go left first, keeping the order on both sides, and gives how many go right.
 * An item is a row's number, or has it in its low 32 bits. There is at least one. `goesRight` has a 1 or a 0 for each row.
 */
export function partitionByRow<Item>(
  items: Span<Item>,
  length: i32,
  spare: Span<Item>,
  goesRight: Span<u8>,
): i32 {
  const last = items.from(length);
  let left = items;
  let right = spare;
  // Each item is written to both sides, and only one of them moves on: there is no branch to mispredict.
  let next = items;
  do {
    const item = next[0];
    const side = <i32>goesRight[item as i32];
    left[0] = item;
    right[0] = item;
    left = left.from(1 - side);
    right = right.from(side);
    next = next.from(1);
  } while (next !== last);
  const rightCount = spare.distanceTo(right);
  // A call to copy costs more than a short loop.
  if (rightCount > 16) left.copyFrom(spare, rightCount);
  else for (let place = 0; place < rightCount; place++) left[place] = spare[place];
  return rightCount;
}
