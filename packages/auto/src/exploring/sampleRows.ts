import { seededRandom } from "@ml/core";
import { indexes } from "@ml/core/authoring";

/** Up to `most` row numbers, ascending, and the same on every call. */
export function sampleRows(rowCount: number, most: number): Int32Array {
  return rowCount <= most
    ? indexes(rowCount)
    : seededRandom().shuffle(indexes(rowCount), most).slice(0, most).sort();
}
