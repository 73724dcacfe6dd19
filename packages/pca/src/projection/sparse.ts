// Sparse rows times a matrix W, a block of rows at a time. To keep the zeros, (x − mean) W is taken as x W − mean W.
import type { SparseMatrix } from "@ml/core";
import { type Arena, UNCLEARED, withArena } from "@ml/core/authoring";
import { Dense } from "@ml/core/linalg";
import { multiplySparse, Sparse } from "@ml/core/solvers";
import { type Projection, transpose } from "./dense.js";

const IMAGES_PER_BLOCK = 1 << 17;

function upload(arena: Arena, { columns, axes, width }: Projection) {
  const count = axes.length / width;
  const matrix = Dense.allocate(arena, width, count, UNCLEARED);
  const weights = transpose(axes, width, matrix.cells.view);
  const imageOfMean = new Float64Array(count);
  for (let column = 0, place = 0; columns && column < width; column++) {
    const mean = columns.origin[column] + columns.offsets[column];
    for (let output = 0; output < count; output++, place++) {
      weights[place] /= columns.scales[column];
      imageOfMean[output] += mean * weights[place];
    }
  }
  return { weights: matrix, imageOfMean };
}

function copyRows(arena: Arena, matrix: SparseMatrix, start: number, end: number): Sparse {
  const [first, last] = [matrix.rowStarts[start], matrix.rowStarts[end]];
  const block = new Sparse(arena, end - start, matrix.columnCount, last - first);
  const rowStarts = block.rowStarts.view;
  for (let row = start; row <= end; row++) rowStarts[row - start] = matrix.rowStarts[row] - first;
  block.columns.view.set(matrix.columns.subarray(first, last));
  block.values.view.set(matrix.values.subarray(first, last));
  return block;
}

/** Writes each row of `images` less `center`, and tells whether all the results are finite. */
function copyCentered(images: Float64Array, center: Float64Array, into: Float64Array): boolean {
  let zero = 0;
  for (let place = 0; place < images.length; ) {
    for (let output = 0; output < center.length; output++, place++) {
      const image = images[place] - center[output];
      into[place] = image;
      zero += image - image;
    }
  }
  return zero === 0;
}

/** Writes the images one after another, and tells whether all are finite. */
export function projectSparse(projection: Projection, matrix: SparseMatrix, into: Float64Array): boolean {
  const count = projection.axes.length / projection.width;
  const blockRows = Math.ceil(IMAGES_PER_BLOCK / count);
  let areFinite = true;
  for (let start = 0; start < matrix.rowCount && areFinite; start += blockRows) {
    areFinite = withArena((arena) => {
      // The projection itself is the key of the dense layout.
      const { weights, imageOfMean } = arena.resident(projection.axes, () => upload(arena, projection));
      const block = copyRows(arena, matrix, start, Math.min(matrix.rowCount, start + blockRows));
      const images = Dense.allocate(arena, block.rowCount, count, UNCLEARED);
      multiplySparse(block, weights, images);
      return copyCentered(images.cells.view, imageOfMean, into.subarray(start * count));
    });
  }
  return areFinite;
}
