/** Short enough to pass as arguments, and a multiple of three, so that the pieces join without padding. */
const BYTES_PER_PIECE = 3 * 4096;

export function encodeBase64(bytes: Uint8Array): string {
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
