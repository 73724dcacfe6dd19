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

/** Mixes a row's cells, seen as 32-bit words, into `seed`. */
function hashOf(seed: number, words: Int32Array, start: number, end: number): number {
  let hash = seed;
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
  const slotCount = 2 ** (32 - shift);
  // One buffer, since a small fit would notice four.
  const buffer = new ArrayBuffer(20 * rowCount + 4 * slotCount);
  const targets = new Float64Array(buffer, 0, rowCount);
  const targetWords = new Int32Array(buffer, 0, 2 * rowCount);
  const weights = new Float64Array(buffer, 8 * rowCount, rowCount);
  const placeOfRow = new Int32Array(buffer, 16 * rowCount, rowCount).fill(-1);
  const slots = new Int32Array(buffer, 20 * rowCount, slotCount).fill(-1);
  let count = 0;

  for (let row = 0; row < rowCount; row++) {
    const weight = rowWeights ? rowWeights[row] : 1;
    if (weight === 0) continue;
    const start = row * width;
    const target = rowTargets[row];
    targets[count] = target;
    const hash = hashOf(
      hashOf(0, targetWords, 2 * count, 2 * count + 2),
      words,
      2 * start,
      2 * (start + width),
    );
    let slot = Math.imul(hash, 0x9e3779b1) >>> shift;
    let place = slots[slot];
    while (place >= 0 && !(targets[place] === target && areEqual(cells, place * width, start, width))) {
      slot = (slot + 1) & (slots.length - 1);
      place = slots[slot];
    }
    if (place < 0) {
      place = count++;
      slots[slot] = place;
      // For a short row, copyWithin takes longer to call than this does to run.
      for (let column = 0; place < row && column < width; column++)
        cells[place * width + column] = cells[start + column];
    }
    weights[place] += weight;
    placeOfRow[row] = place;
  }
  return { count, targets: targets.subarray(0, count), weights: weights.subarray(0, count), placeOfRow };
}
