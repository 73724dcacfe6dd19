/**
 * A least-squares problem that takes one row at a time, in square-root form: a lower triangle L with
 * L Lᵀ = Σ x xᵀ, and under it one more row c with L c = Σ x y. Rotating each row in costs O(width²), and
 * stays accurate over any number of rows, where an inverse updated by Sherman and Morrison's formula drifts.
 */
export class LeastSquares {
  readonly #work: Float64Array;

  constructor(
    readonly width: number,
    /** L and c, row after row. */
    readonly root: Float64Array = new Float64Array((width + 1) * width),
    /** How much of the identity matrix L Lᵀ includes. */
    public ridge = 0,
  ) {
    this.#work = new Float64Array(width + 1);
  }

  copy(): LeastSquares {
    return new LeastSquares(this.width, this.root.slice(), this.ridge);
  }

  addRow(x: Float64Array, y: number): void {
    for (let column = 0; column < this.width; column++) this.#work[column] = x[column];
    this.#work[this.width] = y;
    this.#rotateIn();
  }

  /** The columns of the other's root have the same sums of products as all the rows that it took. */
  absorb(other: LeastSquares): void {
    const { width } = this;
    for (let column = 0; column < width; column++) {
      for (let row = 0; row <= width; row++) this.#work[row] = other.root[row * width + column];
      this.#rotateIn();
    }
    this.ridge += other.ridge;
  }

  /** Multiplies the weight of every row so far, and the ridge. */
  fade(factor: number): void {
    const scale = Math.sqrt(factor);
    for (let place = 0; place < this.root.length; place++) this.root[place] *= scale;
    this.ridge *= factor;
  }

  /** A ridge is the same as one made-up row along each axis, with y = 0. */
  raiseRidgeTo(ridge: number): void {
    if (this.ridge >= ridge) return;
    for (let axis = 0; axis < this.width; axis++) {
      this.#work.fill(0)[axis] = Math.sqrt(ridge - this.ridge);
      this.#rotateIn();
    }
    this.ridge = ridge;
  }

  /** xᵀθ + margin √(xᵀA⁻¹x), where A = L Lᵀ and θ is the solution. With L z = x, that is cᵀz + margin |z|. */
  upperBound(x: Float64Array, margin: number): number {
    const { width, root } = this;
    const z = this.#work;
    let estimate = 0;
    let variance = 0;
    for (let row = 0; row < width; row++) {
      const start = row * width;
      let rest = x[row];
      for (let column = 0; column < row; column++) rest -= root[start + column] * z[column];
      const solved = rest / root[start + row];
      z[row] = solved;
      estimate += root[width * width + row] * solved;
      variance += solved * solved;
    }
    return estimate + margin * Math.sqrt(variance);
  }

  /** Givens rotations move the working row into the root, one column at a time. */
  #rotateIn(): void {
    const { width, root } = this;
    const incoming = this.#work;
    for (let column = 0; column < width; column++) {
      const diagonal = root[column * width + column];
      const entry = incoming[column];
      const length = Math.sqrt(diagonal * diagonal + entry * entry);
      if (entry === 0 || length === 0) continue;
      const cosine = diagonal / length;
      const sine = entry / length;
      root[column * width + column] = length;
      for (let row = column + 1; row <= width; row++) {
        const held = root[row * width + column];
        root[row * width + column] = cosine * held + sine * incoming[row];
        incoming[row] = cosine * incoming[row] - sine * held;
      }
    }
  }
}
