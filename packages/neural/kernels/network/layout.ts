// How a network lies in memory. Every matrix is kept as the panels that core's `addTile` multiplies:
//
//   a row panel      [unit][8 rows]       what all the units hold for 8 rows
//   a unit panel     [row][8 units]       what 8 units hold for all the rows of a batch
//   a weight panel   [input][8 outputs]   and, transposed, [output][8 inputs]
//
// A weight panel times a row panel is a row panel again, so nothing is packed between layers. After a
// layer's inputs comes one more unit that is always 1, whose weights are the biases.
import { addTile, emptyTile, multiplyLine, Panel, TILE } from "@ml/core/kernels/linalg/tile";
import { Records, Span } from "@ml/core/kernels/span";

/** The lines of a panel of 32-bit numbers, and how many of them one vector holds. */
export const LINES: i32 = 8;
export const LANES: i32 = 4;

@unmanaged
export class Layer {
  inputCount: i32;
  outputCount: i32;
  /** The inputs with the unit of ones, and the outputs, each rounded up to whole panels. */
  inputRoom: i32;
  outputRoom: i32;
  /** Where its inputs and its outputs start, among the units of the whole network. */
  firstInput: i32;
  firstOutput: i32;
  firstWeight: i32;
}

@unmanaged
export class Network {
  layers: Records<Layer>;
  layerCount: i32;
  /** The length of a row panel, padding included. */
  unitCount: i32;
  weights: Span<f32>;
  /** If not, the hidden units are ReLU. */
  usesTanh: bool;
  /** 0 for regression. */
  classCount: i32;

  @inline lastLayer(): Layer {
    return this.layers.at(this.layerCount - 1);
  }

  /** The values of one unit, in the row panel that starts with `row`. */
  @inline unitAt(rowPanels: Span<f32>, row: i32, unit: i32): Span<f32> {
    return rowPanels.from(row * this.unitCount + unit * LINES);
  }

  /**
   * to[line][row] = Σₖ matrix[k][line] · from[k][row], in each row panel. `room` is the depth at which
   * the matrix's panels are stored. Each is used for all the rows while it is in cache.
   */
  multiply(
    matrix: Span<f32>,
    lineCount: i32,
    depth: i32,
    room: i32,
    from: Span<f32>,
    to: Span<f32>,
    rowCount: i32,
  ): void {
    if (rowCount === 1) {
      multiplyOneRow(matrix, lineCount, depth, room, from, to);
      return;
    }
    for (let line = 0; line < lineCount; line += LINES) {
      const panel = matrix.from(line * room);
      for (let row = 0; row < rowCount; row += LINES) {
        multiplyPanels(panel, lineCount - line, this.unitAt(from, row, 0), depth, this.unitAt(to, row, line));
      }
    }
  }
}

/** The same bits, without the work for seven absent rows. They get copies of the result. */
function multiplyOneRow(
  matrix: Span<f32>,
  lineCount: i32,
  depth: i32,
  room: i32,
  from: Span<f32>,
  to: Span<f32>,
): void {
  for (let line = 0; line < lineCount; line += 2 * LINES) {
    const count = lineCount - line > LINES ? 2 * LINES : LINES;
    const sums = to.from(line * LINES);
    multiplyLine<f32>(
      from,
      LINES,
      matrix.from(line * room),
      matrix.from((line + count - LINES) * room),
      depth,
      sums,
    );
    // From the last, so that no sum is overwritten before it is read.
    for (let unit = count - 1; unit >= 0; unit--) Lines.fill(sums.from(unit * LINES), sums[unit]);
  }
}

/** block[i][j] = Σₖ left[k][i] · right[k][j]. The second tile is left out if `lineCount` lines need none. */
export function multiplyPanels(
  left: Span<f32>,
  lineCount: i32,
  right: Span<f32>,
  depth: i32,
  block: Span<f32>,
): void {
  addTile<f32>(left, right, depth, emptyTile<f32>(block), LINES);
  if (lineCount > TILE)
    addTile<f32>(left.from(TILE), right, depth, emptyTile<f32>(block.from(TILE * LINES)), LINES);
}

/** Deals `lineCount` steps of one panel, 8 × 8 at a time, to panels of the other kind that have the depth `room`. */
export function transposePanel(from: Span<f32>, lineCount: i32, to: Span<f32>, room: i32): void {
  for (let line = 0; line < lineCount; line += LINES) {
    const source = from.from(line * LINES);
    const target = to.from(line * room);
    Lines.transposeQuarter(source, target);
    Lines.transposeQuarter(source.from(LANES), target.from(LANES * LINES));
    Lines.transposeQuarter(source.from(LANES * LINES), target.from(LANES));
    Lines.transposeQuarter(source.from(LANES * LINES + LANES), target.from(LANES * LINES + LANES));
  }
}

/** Far below what can change a 32-bit sum of ordinary size, while its square is still a normal number. */
export const NEGLIGIBLE: f32 = 1e-15;

export class Lines {
  @inline static transposeQuarter(from: Span<f32>, to: Span<f32>): void {
    Panel.interleave<f32>(
      from.vector(0),
      from.vector(LINES),
      from.vector(2 * LINES),
      from.vector(3 * LINES),
      to,
    );
  }

  @inline static fill(unit: Span<f32>, value: f32): void {
    unit.setVector(0, f32x4.splat(value));
    unit.setVector(LANES, f32x4.splat(value));
  }

  /** Rounds to 0 what is on its way to the subnormal numbers, which many processors are very slow at. */
  @inline static flushed(values: v128, negligible: v128): v128 {
    return v128.andnot(values, f32x4.lt(f32x4.abs(values), negligible));
  }
}
