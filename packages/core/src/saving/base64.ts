/** Short enough to pass as arguments, and a multiple of three, so that the pieces join without padding. */
const BYTES_PER_PIECE = 3 * 4096;

/** A little under the longest string in V8. */
const MAX_TEXT_LENGTH = 530_000_000;

export function requireWritable(textLength: number): void {
  if (textLength <= MAX_TEXT_LENGTH) return;
  throw new RangeError(
    `This model would take at least ${Math.round(textLength / 1e6)} MB of text, and a string holds ` +
      `${MAX_TEXT_LENGTH / 1e6} MB. Fit a smaller one: for a forest, lower nEstimators or raise minSamplesLeaf.`,
  );
}

export function encodeBase64(bytes: Uint8Array): string {
  requireWritable((4 * bytes.length) / 3);
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length; start += BYTES_PER_PIECE) {
    const piece = bytes.subarray(start, start + BYTES_PER_PIECE);
    pieces.push(btoa(Reflect.apply(String.fromCharCode, undefined, piece)));
  }
  return pieces.join("");
}

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return bytes;
}
