import { Span } from "@ml/core/kernels/span";
import { PANEL_CENTERS } from "./centers";

export const TILE_ROWS: i32 = 4;

function splatOf(cells: Span<f32>, column: i32): v128 {
  return v128.load32_splat(changetype<usize>(cells.from(column)));
}

/** Writes floor(c) − 2 x·c for each of four rows x and the eight centres c of a panel, keeping all 32 sums in registers. */
export function fillTile(
  row0: Span<f32>,
  row1: Span<f32>,
  row2: Span<f32>,
  row3: Span<f32>,
  panel: Span<f32>,
  width: i32,
  tile: Span<f32>,
): void {
  let low0 = panel.vector(0);
  let high0 = panel.vector(4);
  let low1 = low0;
  let high1 = high0;
  let low2 = low0;
  let high2 = high0;
  let low3 = low0;
  let high3 = high0;
  let cells = panel;
  let column = 0;
  do {
    cells = cells.from(PANEL_CENTERS);
    const low = cells.vector(0);
    const high = cells.vector(4);
    let value = splatOf(row0, column);
    low0 = f32x4.add(low0, f32x4.mul(value, low));
    high0 = f32x4.add(high0, f32x4.mul(value, high));
    value = splatOf(row1, column);
    low1 = f32x4.add(low1, f32x4.mul(value, low));
    high1 = f32x4.add(high1, f32x4.mul(value, high));
    value = splatOf(row2, column);
    low2 = f32x4.add(low2, f32x4.mul(value, low));
    high2 = f32x4.add(high2, f32x4.mul(value, high));
    value = splatOf(row3, column);
    low3 = f32x4.add(low3, f32x4.mul(value, low));
    high3 = f32x4.add(high3, f32x4.mul(value, high));
  } while (++column < width);
  tile.setVector(0, low0);
  tile.setVector(4, high0);
  tile.setVector(8, low1);
  tile.setVector(12, high1);
  tile.setVector(16, low2);
  tile.setVector(20, high2);
  tile.setVector(24, low3);
  tile.setVector(28, high3);
}
