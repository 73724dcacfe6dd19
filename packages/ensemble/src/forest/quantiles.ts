// Quantile regression forests (Meinshausen 2006). Each leaf keeps the target of one of its rows, drawn by
// weight, so the leaves that a new row reaches are a sample from the forest's distribution for it.
import { type Features, Matrix, type PredictOptions, type Schema, seededRandom } from "@ml/core";
import {
  checkPredictOptions,
  columnInfo,
  describeValue,
  matchFeatures,
  type PackedNumbers,
  packNumbers,
  requireSound,
  schemaOf,
} from "@ml/core/authoring";
import { forEachRowsLeaves, LEAF, type Trees } from "@ml/tree";

export interface QuantilePredictor {
  /** A column for each quantile, each between 0 and 1. */
  predictQuantiles(X: Features, quantiles: ArrayLike<number>, options?: PredictOptions): Matrix;
  /** The ends of the central interval that should hold the share `level` of new targets. Default 0.95. */
  predictInterval(
    X: Features,
    options?: PredictOptions & { readonly level?: number },
  ): { lower: Float64Array; upper: Float64Array };
}

const isShare = (value: unknown) => typeof value === "number" && value > 0 && value < 1;

/** Leaves of a row or two hold the same few neighbours in every tree, and intervals from them are far too narrow. */
const NEIGHBOURHOOD_ROWS = 16;

/** Gives each light leaf the draw of a leaf picked by weight from under its nearest ancestor of at least `minSize`. */
function widenDraws(
  { roots, column, left, size }: Trees,
  draws: Float64Array,
  minSize: number,
): Float64Array {
  const random = seededRandom();
  const widened = new Float64Array(draws.length);
  const neighbourhoods = new Int32Array(draws.length);
  for (const root of roots) neighbourhoods[root] = root;
  for (let node = 0; node < draws.length; node++) {
    if (size[node] >= minSize) neighbourhoods[node] = node;
    if (column[node] !== LEAF) {
      neighbourhoods.fill(neighbourhoods[node], left[node], left[node] + 2);
      continue;
    }
    let drawn = neighbourhoods[node];
    for (let rest = random.uniform() * size[drawn]; column[drawn] !== LEAF; ) {
      drawn = left[drawn];
      if (rest >= size[drawn]) rest -= size[drawn++];
    }
    widened[node] = draws[drawn];
  }
  return widened;
}

/** `draws` has an entry for each node. `rowWeight` is the mean weight of a row in a tree. */
export function quantilePredictor(
  type: string,
  {
    trees,
    schema,
    draws,
    rowWeight,
  }: { trees: Trees; schema: Schema; draws: Float64Array; rowWeight: number },
): QuantilePredictor {
  let widened: Float64Array | undefined;
  const forEachRow = forEachRowsLeaves(trees, schema);

  function predictQuantiles(X: Features, wanted: ArrayLike<number>, options?: PredictOptions): Matrix {
    const quantiles = Array.from(wanted ?? []);
    checkPredictOptions(type, options);
    if (quantiles.length === 0 || !quantiles.every(isShare)) {
      throw new TypeError(
        `${type}: quantiles must be a list of numbers between 0 and 1, such as [0.05, 0.95].`,
      );
    }
    const reader = matchFeatures(X, schema);
    const names = schemaOf(
      quantiles.map((quantile) => columnInfo(String(quantile))),
      true,
    );
    const result = Matrix.zeros(reader.rowCount, quantiles.length, names);
    widened ??= widenDraws(trees, draws, NEIGHBOURHOOD_ROWS * rowWeight);
    const leafDraws = widened;
    const sample = new Float64Array(trees.roots.length);
    forEachRow(reader, (leaves, row) => {
      for (let tree = 0; tree < sample.length; tree++) sample[tree] = leafDraws[leaves[tree]];
      sample.sort();
      for (const [column, quantile] of quantiles.entries()) {
        // R's type 6, which a new draw falls below with exactly that chance.
        const place = Math.min(sample.length - 1, Math.max(0, quantile * (sample.length + 1) - 1));
        const [below, above] = [sample[Math.floor(place)], sample[Math.ceil(place)]];
        result.data[row * quantiles.length + column] = below + (above - below) * (place % 1);
      }
    });
    reader.reportUnseen(options?.onWarning);
    return result;
  }

  return {
    predictQuantiles,
    predictInterval(X, { level = 0.95, ...options } = {}) {
      if (!isShare(level))
        throw new TypeError(`${type}: level must be a number between 0 and 1; got ${describeValue(level)}.`);
      const ends = predictQuantiles(X, [(1 - level) / 2, (1 + level) / 2], options);
      return { lower: ends.column(0), upper: ends.column(1) };
    },
  };
}

/** The leaves' draws. Most are the leaf's own value, and NaN stands for that. */
export function packDraws({ column, value, roots }: Trees, draws: Float64Array): PackedNumbers {
  const ofLeaves = new Float64Array((column.length + roots.length) / 2);
  for (let node = 0, leaf = 0; node < column.length; node++) {
    if (column[node] === LEAF) ofLeaves[leaf++] = draws[node] === value[node] ? Number.NaN : draws[node];
  }
  return packNumbers(ofLeaves);
}

export function unpackDraws({ column, value, roots }: Trees, ofLeaves: Float64Array): Float64Array {
  requireSound(2 * ofLeaves.length === column.length + roots.length, "some leaves have no draw");
  const draws = value.slice();
  for (let node = 0, leaf = 0; node < column.length; node++) {
    if (column[node] === LEAF && Number.isFinite(ofLeaves[leaf++])) draws[node] = ofLeaves[leaf - 1];
  }
  return draws;
}
