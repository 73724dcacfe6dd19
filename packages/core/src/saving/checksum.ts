/** FNV-1a over UTF-16 code units. */
function hashText(text: string, start = 0x811c9dc5): number {
  let hash = start;
  for (let place = 0; place < text.length; place++)
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return hash;
}

/**
 * A 32-bit hash of a JSON value, which finds accidental damage. It ignores spacing and the order of
 * keys, which formatters and databases change, and the fields named checksum.
 */
export function checksumOf(value: unknown): number {
  if (typeof value === "string") return hashText(value) >>> 0;
  if (typeof value !== "object" || value === null) return hashText(JSON.stringify(value), 1) >>> 0;
  let hash = 0;
  for (const [key, item] of Object.entries(value)) {
    if (item !== undefined && key !== "checksum")
      hash = (hash + hashText(`${checksumOf(item)}:${key}`)) >>> 0;
  }
  return hash;
}
