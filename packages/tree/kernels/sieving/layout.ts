// Trees as lists of splits, each of which names the sets of rows that it sends right.
import { Records, Span } from "@ml/core/kernels/span";
import { LANES } from "../predicting/batch";
import { FlatTrees } from "../predicting/nodes";
import { Band, keyCuts, MISSING_KEY } from "./keys";
import { FIRST_CUT_SET, TestedColumn, Union } from "./rowSets";

/** The first set is empty. */
export const NO_ROWS: i32 = 0;
const SET_BYTES: i32 = 16;

/** The rows of either set go from a leaf to a new one. Split i of a tree makes its leaf i + 1. All count in bytes. */
@unmanaged
export class SieveSplit {
  leaf: i32;
  set: i32;
  otherSet: i32;
}

@unmanaged
export class SieveTree {
  /** Its first node among the flat ones. */
  root: i32;
  splitCount: i32;
  splits: Records<SieveSplit>;
  /** For each leaf. */
  values: Span<f64>;
}

@unmanaged
export class Sieve {
  /** Those in bands come last, from `unkeyedCount` on. */
  columns: Records<TestedColumn>;
  unkeyedCount: i32;
  bands: Records<Band>;
  bandCount: i32;
  /** Their sets come after the columns'. */
  unions: Records<Union>;
  firstUnion: i32;
  unionCount: i32;
  /** LANES for each group. Group g adds to output g % outputCount. */
  trees: Records<SieveTree>;
  groupCount: i32;
}

@unmanaged
class LayoutJob {
  flat: FlatTrees;
  sieve: Sieve;
  /** For each of the data's columns that is tested, its place in the sieve's. */
  places: Span<i32>;
  /** Room for the leaf that each node of a tree is, until it is split. */
  leafOfNode: Span<i32>;
  /** Room for twice BAND_WIDTH values. */
  values: Span<f64>;
}

function setGoingRight(job: LayoutJob, node: i32, tested: TestedColumn): i32 {
  const sieve = job.sieve;
  if (!tested.cuts) {
    const union = sieve.unions.at(sieve.unionCount);
    union.tested = tested;
    union.codes = job.flat.rightCodesOf(node);
    return sieve.firstUnion + sieve.unionCount++;
  }
  const threshold = job.flat.threshold[node];
  if (threshold === f64.POSITIVE_INFINITY) return NO_ROWS;
  return tested.firstSet + FIRST_CUT_SET + tested.cuts.rankOf(threshold);
}

function layOutTree(job: LayoutJob, tree: SieveTree): void {
  const flat = job.flat;
  const leafOfNode = job.leafOfNode.from(-tree.root);
  let splitCount = 0;
  leafOfNode[tree.root] = 0;
  for (let node = tree.root; node <= tree.root + 2 * tree.splitCount; node++) {
    if (flat.column[node] < 0) {
      tree.values[leafOfNode[node]] = flat.value[node];
      continue;
    }
    const tested = job.sieve.columns.at(job.places[flat.column[node]]);
    const split = tree.splits.at(splitCount++);
    const missingSet = tested.cuts && flat.missingGoesRight[node] ? tested.firstSet : NO_ROWS;
    split.leaf = SET_BYTES * leafOfNode[node];
    split.set = SET_BYTES * setGoingRight(job, node, tested);
    split.otherSet = SET_BYTES * missingSet;
    // A left child keeps its parent's number, and a right child takes the next.
    leafOfNode[flat.left[node]] = leafOfNode[node];
    leafOfNode[flat.left[node] + 1] = splitCount;
  }
}

function layOutBand(job: LayoutJob, band: Band): void {
  for (let place = band.firstTested; place < band.endTested; place++) {
    const tested = job.sieve.columns.at(place);
    tested.cutKeys[0] = MISSING_KEY;
    keyCuts(band, tested.column - band.firstColumn, tested.cuts, tested.cutKeys.from(1), job.values);
  }
}

export function layOutSieve(job: LayoutJob): void {
  const sieve = job.sieve;
  for (let band = 0; band < sieve.bandCount; band++) layOutBand(job, sieve.bands.at(band));
  for (let lane = 0; lane < sieve.groupCount * LANES; lane++) layOutTree(job, sieve.trees.at(lane));
}
