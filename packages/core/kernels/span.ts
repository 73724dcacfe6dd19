/** A typed window on the arena: indexing compiles to one load or store, with no bounds check. */
@unmanaged
export class Span<T> {
  [key: number]: T;

  @operator("[]") @inline get(index: i32): T {
    return load<T>(changetype<usize>(this) + <usize>index * sizeof<T>());
  }

  @operator("[]=") @inline set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + <usize>index * sizeof<T>(), value);
  }

  /** The window that starts `count` elements further on. */
  @inline from(count: i32): Span<T> {
    return changetype<Span<T>>(changetype<usize>(this) + <usize>count * sizeof<T>());
  }

  /** How many elements further on a later window starts. */
  @inline distanceTo(later: Span<T>): i32 {
    return <i32>((changetype<usize>(later) - changetype<usize>(this)) / sizeof<T>());
  }

  /** The same bytes as elements of another type. */
  @inline as<U>(): Span<U> {
    return changetype<Span<U>>(this);
  }

  /** The 16 bytes that start at element `index`. */
  @inline vector(index: i32): v128 {
    return v128.load(changetype<usize>(this.from(index)));
  }

  @inline setVector(index: i32, value: v128): void {
    v128.store(changetype<usize>(this.from(index)), value);
  }

  @inline clear(count: i32): void {
    memory.fill(changetype<usize>(this), 0, <usize>count * sizeof<T>());
  }

  @inline copyFrom(source: Span<T>, count: i32): void {
    memory.copy(changetype<usize>(this), changetype<usize>(source), <usize>count * sizeof<T>());
  }
}

/** Structs that lie side by side in the arena. */
@unmanaged
export class Records<T> {
  @inline at(index: i32): T {
    return changetype<T>(changetype<usize>(this) + <usize>index * ((offsetof<T>() + 7) & ~7));
  }

  @inline from(index: i32): Records<T> {
    return changetype<Records<T>>(this.at(index));
  }

  @inline indexOf(item: T): i32 {
    return <i32>((changetype<usize>(item) - changetype<usize>(this)) / ((offsetof<T>() + 7) & ~7));
  }
}
