// A 32-bit hash of a saved model, which finds accidental damage. It is part of every format, and cannot change.
import type { SavedModel } from "../learner/types.js";

/** Longer texts are hashed as UTF-8, four bytes at a step, in pieces of this many code units. */
const SHORT_TEXT = 256;
const PIECE_LENGTH = 16_384;
/** Far more than any format has. The fields of a model inside another do not count. */
const MAX_DEPTH = 64;

/** Each kind of value starts from its own hash, so that 1, "1" and [1] differ. */
const START = { text: 1, number: 2, constant: 3, list: 4, record: 5, model: 6 };

/** One to one in each argument, so a change to a single word always changes the result. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

let scratch: { bytes: Uint8Array; words: Int32Array; doubles: Float64Array } | undefined;

function scratchViews(): NonNullable<typeof scratch> {
  if (scratch) return scratch;
  const buffer = new ArrayBuffer(3 * PIECE_LENGTH + 16);
  scratch = {
    bytes: new Uint8Array(buffer),
    words: new Int32Array(buffer),
    doubles: new Float64Array(buffer),
  };
  return scratch;
}

/** Four chains, since each step of one must wait for the step before it. */
function hashPiece(piece: string, start: number): number {
  const { bytes, words } = scratchViews();
  const { written } = new TextEncoder().encodeInto(piece, bytes);
  bytes.fill(0, written, written + 16);
  let [a, b, c, d] = [start, 0, 0, 0];
  for (let word = 0; 4 * word < written; word += 4) {
    a = mix(a, words[word]);
    b = mix(b, words[word + 1]);
    c = mix(c, words[word + 2]);
    d = mix(d, words[word + 3]);
  }
  return mix(mix(mix(mix(a, 0), b), c), d);
}

function hashText(text: string): number {
  let hash = mix(START.text, text.length);
  if (text.length <= SHORT_TEXT) {
    for (let place = 0; place < text.length; place++) hash = mix(hash, text.charCodeAt(place));
  } else {
    for (let start = 0; start < text.length; start += PIECE_LENGTH)
      hash = hashPiece(text.slice(start, start + PIECE_LENGTH), hash);
  }
  return hash;
}

function hashNumber(value: number): number {
  const { words, doubles } = scratchViews();
  // JSON writes -0 as 0.
  doubles[0] = value + 0;
  return mix(mix(START.number, words[0]), words[1]);
}

/** A sum, since formatters and databases change the order of keys. */
function hashFields(record: object, depth: number): number {
  let hash = START.record;
  for (const key of Object.keys(record)) {
    const item = (record as Record<string, unknown>)[key];
    if (item !== undefined && !(depth === 0 && key === "checksum"))
      hash = (hash + mix(hashText(key), hashValue(item, depth + 1))) | 0;
  }
  return hash;
}

export function isSavedModel(value: object): value is SavedModel {
  const { formatVersion, checksum } = value as Partial<SavedModel>;
  return typeof formatVersion === "number" && typeof checksum === "number";
}

function hashValue(value: unknown, depth: number): number {
  if (typeof value === "string") return hashText(value);
  if (Number.isFinite(value)) return hashNumber(value as number);
  // JSON writes NaN and the infinities as null.
  if (typeof value !== "object" || value === null)
    return mix(START.constant, typeof value === "boolean" ? Number(value) : 2);
  if (depth > MAX_DEPTH) throw new Error(`its fields are nested more than ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) {
    let hash = START.list;
    for (const item of value) hash = mix(hash, hashValue(item, depth + 1));
    return hash;
  }
  return isSavedModel(value) ? mix(START.model, value.checksum) : hashFields(value, depth);
}

/** The hash of all fields but `checksum`. A model inside counts by its own checksum, which loading it checks. */
export const checksumOf = (saved: object): number => hashFields(saved, 0) >>> 0;
