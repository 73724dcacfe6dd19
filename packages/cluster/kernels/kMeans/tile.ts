import { Panel } from "@ml/core/kernels/linalg/tile";
import { Span } from "@ml/core/kernels/span";
import { PANEL_CENTERS } from "./centers";

export const TILE_ROWS: i32 = 4;

/**
 * Writes floor(c) − 2 x·c for each of four rows x and the eight centres c of a panel, keeping all 32 sums in registers.
 * It is core's `addTile` for rows that are not packed, which explains the form of the loop.
 */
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
  const last = panel.from(width * PANEL_CENTERS);
  while (true) {
    cells = cells.from(PANEL_CENTERS);
    let low = cells.vector(0);
    let high = cells.vector(4);
    let value = v128.load32_splat(changetype<usize>(row0), 0);
    low0 = Panel.addProduct<f32>(low0, value, low);
    high0 = Panel.addProduct<f32>(high0, value, high);
    value = v128.load32_splat(changetype<usize>(row1), 0);
    low1 = Panel.addProduct<f32>(low1, value, low);
    high1 = Panel.addProduct<f32>(high1, value, high);
    value = v128.load32_splat(changetype<usize>(row2), 0);
    low2 = Panel.addProduct<f32>(low2, value, low);
    high2 = Panel.addProduct<f32>(high2, value, high);
    value = v128.load32_splat(changetype<usize>(row3), 0);
    low3 = Panel.addProduct<f32>(low3, value, low);
    high3 = Panel.addProduct<f32>(high3, value, high);
    if (cells === last) break;

    cells = cells.from(PANEL_CENTERS);
    low = cells.vector(0);
    high = cells.vector(4);
    value = v128.load32_splat(changetype<usize>(row0), 4);
    low0 = Panel.addProduct<f32>(low0, value, low);
    high0 = Panel.addProduct<f32>(high0, value, high);
    value = v128.load32_splat(changetype<usize>(row1), 4);
    low1 = Panel.addProduct<f32>(low1, value, low);
    high1 = Panel.addProduct<f32>(high1, value, high);
    value = v128.load32_splat(changetype<usize>(row2), 4);
    low2 = Panel.addProduct<f32>(low2, value, low);
    high2 = Panel.addProduct<f32>(high2, value, high);
    value = v128.load32_splat(changetype<usize>(row3), 4);
    low3 = Panel.addProduct<f32>(low3, value, low);
    high3 = Panel.addProduct<f32>(high3, value, high);
    row0 = row0.from(2);
    row1 = row1.from(2);
    row2 = row2.from(2);
    row3 = row3.from(2);
    if (cells !== last) continue;

    if (width > 0) break;
    // Never reached.
    tile.setVector(0, f32x4.add(low0, high0));
    tile.setVector(4, f32x4.add(low1, high1));
    tile.setVector(8, f32x4.add(low2, high2));
    tile.setVector(12, f32x4.add(low3, high3));
  }
  tile.setVector(0, low0);
  tile.setVector(4, high0);
  tile.setVector(8, low1);
  tile.setVector(12, high1);
  tile.setVector(16, low2);
  tile.setVector(20, high2);
  tile.setVector(24, low3);
  tile.setVector(28, high3);
}
