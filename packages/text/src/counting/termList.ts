// Many terms in two arrays, and the ways between that and strings.

/** Term i is the UTF-8 `bytes` from bounds[i] up to bounds[i + 1]. */
export interface TermList {
  readonly bytes: Uint8Array;
  readonly bounds: Int32Array;
}

/** Kernels take bytes and characters 16 at a time, and so go past the end of the last. */
export const SPARE_ITEMS = 16;

/** Four of a term's bytes from `depth` on, as a number that sorts as they do. Each is raised by 1, and 0 is the end. */
function keyOf(bytes: DataView, bounds: Int32Array, term: number, depth: number): number {
  const start = bounds[term] + depth;
  const length = bounds[term + 1] - start;
  // UTF-8 has no byte 255, so nothing carries.
  const mask = length >= 4 ? -1 : ~(-1 >>> (8 * length));
  return (bytes.getInt32(start) & mask) + (0x01010101 & mask);
}

/**
 * Puts terms in the order of their bytes, which for UTF-8 is that of their code points, and so Python's.
 * It sorts by the first four bytes, then each group of ties by the next four, and so on. A key and its
 * term are the halves of one 64-bit number, which the engine sorts without calling back.
 */
export function sortTerms(list: TermList, terms: Int32Array): void {
  const bytes = new DataView(list.bytes.buffer, list.bytes.byteOffset, list.bytes.length);
  const pairs = new BigUint64Array(terms.length);
  const halves = new Int32Array(pairs.buffer);
  const groups = [{ start: 0, end: terms.length, depth: 0 }];
  for (let group = groups.pop(); group; group = groups.pop()) {
    const { start, end, depth } = group;
    for (let place = start; place < end; place++) {
      halves[2 * place] = terms[place];
      halves[2 * place + 1] = keyOf(bytes, list.bounds, terms[place], depth);
    }
    pairs.subarray(start, end).sort();
    for (let first = start, place = start; place < end; place++) {
      terms[place] = halves[2 * place];
      if (place + 1 < end && halves[2 * place + 3] === halves[2 * place + 1]) continue;
      if (place > first) groups.push({ start: first, end: place + 1, depth: depth + 4 });
      first = place + 1;
    }
  }
}

export function decodeUtf8(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** Decoding all the terms at once and cutting the result is faster than one by one. */
export function decodeTerms({ bytes, bounds }: TermList): string[] {
  const text = decodeUtf8(bytes);
  const terms = new Array<string>(bounds.length - 1);
  for (let term = 0, end = 0; term < terms.length; term++) {
    const start = end;
    if (text.length === bytes.length) end = bounds[term + 1];
    else
      for (let place = bounds[term]; place < bounds[term + 1]; end++) place += bytesFor(text.charCodeAt(end));
    terms[term] = text.slice(start, end);
  }
  return terms;
}

export function encodeTerms(terms: readonly string[]): TermList {
  const text = terms.join("");
  const bytes = new TextEncoder().encode(text);
  const bounds = new Int32Array(terms.length + 1);
  for (let term = 0, place = 0, length = 0; term < terms.length; term++) {
    if (bytes.length === text.length) length += terms[term].length;
    else
      for (const end = place + terms[term].length; place < end; place++)
        length += bytesFor(text.charCodeAt(place));
    bounds[term + 1] = length;
  }
  return { bytes, bounds };
}

/** The UTF-8 bytes for one place of a string. Each half of a surrogate pair takes two. */
function bytesFor(unit: number): number {
  if (unit < 0x80) return 1;
  return unit < 0x800 || (unit >= 0xd800 && unit <= 0xdfff) ? 2 : 3;
}
