import { Span } from "@ml/core/kernels/span";
import { squaredGap } from "../squaredGap";
import { floorOf, narrow, paddedWidth } from "./rows";

/** The centres that are compared with rows at once. */
export const PANEL_CENTERS: i32 = 8;
/** A set of groups is the bits of an integer. */
export const MAX_GROUPS: i32 = 32;

/** The centres, in groups of whole panels. A row has one lower bound for each group. */
@unmanaged
export class Centers {
  count: i32;
  width: i32;
  groupSize: i32;
  groupCount: i32;
  /** One after another, in 64 and in 32 bits. */
  cells: Span<f64>;
  singles: Span<f32>;
  /** Each group, column by column. The places after the last centre are infinitely far away. */
  blocks: Span<f64>;
  /** For each panel: the floors of its centres, then −2 × their cells, column by column. */
  panels: Span<f32>;
  /** How far each centre has moved since the rows were last assigned, and the most in each group. */
  drifts: Span<f32>;
  groupDrifts: Span<f32>;

  @inline point(center: i32): Span<f64> {
    return this.cells.from(center * this.width);
  }

  @inline single(center: i32): Span<f32> {
    return this.singles.from(center * paddedWidth(this.width));
  }

  @inline block(group: i32): Span<f64> {
    return this.blocks.from(group * this.groupSize * this.width);
  }

  /** The panel that starts with this centre. */
  @inline panel(firstCenter: i32): Span<f32> {
    return this.panels.from(firstCenter * (this.width + 1));
  }

  @inline private blockCells(center: i32): Span<f64> {
    return this.block(center / this.groupSize).from(center % this.groupSize);
  }

  @inline private panelCells(center: i32): Span<f32> {
    return this.panel(center - (center % PANEL_CENTERS)).from(center % PANEL_CENTERS);
  }

  /** Copies a centre from `cells` into the other layouts. */
  place(center: i32): void {
    const point = this.point(center);
    const inBlock = this.blockCells(center);
    const inPanel = this.panelCells(center);
    inPanel[0] = floorOf(narrow(point, this.width, this.single(center)), this.width);
    for (let column = 0; column < this.width; column++) {
      inBlock[column * this.groupSize] = point[column];
      inPanel[(column + 1) * PANEL_CENTERS] = <f32>(-2 * point[column]);
    }
  }

  vacate(center: i32): void {
    this.blockCells(center)[0] = Infinity;
    this.panelCells(center)[0] = Infinity;
  }

  /** Gives the squared distance that it moved. */
  move(center: i32, target: Span<f64>): f64 {
    const squaredStep = squaredGap(this.point(center), target, this.width);
    this.point(center).copyFrom(target, this.width);
    this.place(center);
    const group = center / this.groupSize;
    this.drifts[center] += <f32>sqrt(squaredStep) * 1.00001;
    this.groupDrifts[group] = max(this.groupDrifts[group], this.drifts[center]);
    return squaredStep;
  }
}

/** Call it after writing to `cells`. */
export function placeCenters(centers: Centers): void {
  for (let center = 0; center < centers.groupCount * centers.groupSize; center++) {
    if (center < centers.count) centers.place(center);
    else centers.vacate(center);
  }
}
