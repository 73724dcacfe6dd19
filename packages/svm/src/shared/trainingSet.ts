// The rows as the solvers see them. Equal rows with equal targets become one row with their total weight,
// so that a whole weight gives exactly the model of a repeated row, however loosely a solver converges.

export interface TrainingSet {
  readonly count: number;
  readonly targets: Float64Array;
  /** All positive. */
  readonly weights: Float64Array;
  /** Where each row of X went, or -1 if its weight is 0. */
  readonly placeOfRow: Int32Array;
}

function hashOf(words: Int32Array, start: number, end: number): number {
  let hash = 0;
  for (let place = start; place < end; place += 2) {
    hash = Math.imul(hash ^ words[place] ^ Math.imul(words[place + 1], 0x85ebca6b), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function areEqual(cells: Float64Array, first: number, second: number, width: number): boolean {
  for (let column = 0; column < width; column++) {
    if (cells[first + column] !== cells[second + column]) return false;
  }
  return true;
}

/** Moves the distinct rows to the front of `cells`, in the order of their first appearance. */
export function mergeEqualRows(
  cells: Float64Array,
  width: number,
  rowTargets: ArrayLike<number>,
  rowWeights?: Float64Array,
): TrainingSet {
  const rowCount = rowTargets.length;
  const words = new Int32Array(cells.buffer, cells.byteOffset, 2 * rowCount * width);
  const shift = Math.clz32(rowCount) - 1;
  const slots = new Int32Array(2 ** (32 - shift)).fill(-1);
  const targets = new Float64Array(rowCount);
  const weights = new Float64Array(rowCount);
  const placeOfRow = new Int32Array(rowCount).fill(-1);
  const target = new Float64Array(1);
  const targetWords = new Int32Array(target.buffer);
  let count = 0;

  for (let row = 0; row < rowCount; row++) {
    const weight = rowWeights ? rowWeights[row] : 1;
    if (weight === 0) continue;
    const start = row * width;
    target[0] = rowTargets[row];
    const hash = hashOf(words, 2 * start, 2 * (start + width)) ^ hashOf(targetWords, 0, 2);
    let slot = Math.imul(hash, 0x9e3779b1) >>> shift;
    let place = slots[slot];
    while (place >= 0 && !(targets[place] === target[0] && areEqual(cells, place * width, start, width))) {
      slot = (slot + 1) & (slots.length - 1);
      place = slots[slot];
    }
    if (place < 0) {
      place = count++;
      slots[slot] = place;
      targets[place] = target[0];
      if (place < row) cells.copyWithin(place * width, start, start + width);
    }
    weights[place] += weight;
    placeOfRow[row] = place;
  }
  return { count, targets: targets.subarray(0, count), weights: weights.subarray(0, count), placeOfRow };
}
