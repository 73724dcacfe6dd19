import type { ColumnInfo } from "./schema.js";

export type NumberArray = ArrayLike<number>;

/** A column that already lies in a typed array: its cell in row `i` is `data[offset + i * stride]`. */
export interface StoredColumn {
  readonly info: ColumnInfo;
  readonly data: NumberArray;
  readonly offset: number;
  readonly stride: number;
}

/**
 * The key under which a table shows its storage to the rest of core. It is in the global registry,
 * so that tables also work across two installed copies of the package.
 */
export const STORED_COLUMNS: unique symbol = /* @__PURE__ */ Symbol.for("@ml/core.storedColumns");
