import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { packArray, packNumbers, parseSaved, savedArray, savedNumbers, saveModel } from "../src/authoring.js";
import { loadModel, pipeline, standardScaler } from "../src/index.js";

test("packed numbers come back the same, however often they repeat", () => {
  const roundTrips = (pool, length) => {
    const values = Float64Array.from({ length }, (_, place) => pool[place % pool.length]);
    expect(parseSaved({ values: packNumbers(values) }, { values: savedNumbers() }).values).toEqual(values);
  };
  fc.assert(
    fc.property(fc.float64Array({ minLength: 1, maxLength: 600, size: "max" }), fc.nat(3000), roundTrips),
    { seed: 1 },
  );
}, 60_000);

test("a number that repeats takes one byte", () => {
  expect(atob(packNumbers(new Float64Array(3000).fill(Math.PI)).indexes)).toHaveLength(3000);
});

test("a model too large for a string is refused with its size", () => {
  const part = "A".repeat(200_000_000);
  expect(() => saveModel({ type: "large", formatVersion: 1 }, { parts: [part, part, part] })).toThrow(
    /600 MB.*530 MB/,
  );
  expect(() => packArray(new Uint8Array(450_000_000))).toThrow(/600 MB/);
});

test("text that only its escapes make too long is refused", () => {
  const levels = new Array(1500).fill("\u0001".repeat(60_000));
  expect(() => saveModel({ type: "large", formatVersion: 1 }, { levels })).toThrow(/540 MB.*530 MB/);
});

test.each([256, 257, 65_536, 65_537])("a list of %i distinct numbers comes back the same", (count) => {
  const values = Float64Array.from({ length: 4 * count }, (_, place) => (place % count) / 7);
  const packed = packNumbers(values);
  expect(atob(packed.doubles)).toHaveLength(8 * count);
  expect(parseSaved({ packed }, { packed: savedNumbers() }).packed.join()).toBe(values.join());
});

test.each(["Node", "a browser"])("arrays are the base64 of RFC 4648 in %s", (platform) => {
  const read = (text: string) => parseSaved({ text }, { text: savedArray(Uint8Array) }).text;
  const vectors = { "": "", f: "Zg==", fo: "Zm8=", foo: "Zm9v", foob: "Zm9vYg==" };
  if (platform !== "Node") vi.stubGlobal("process", { ...process, getBuiltinModule: undefined });
  try {
    for (const [plain, coded] of Object.entries(vectors)) {
      const bytes = new TextEncoder().encode(`x${plain}`).subarray(1);
      expect([packArray(bytes), read(coded)]).toEqual([coded, bytes]);
    }
    for (const bad of ["Zm9", "Zm 9", "Zg==Zg==", "Z*9v", "===="]) expect(() => read(bad)).toThrow();
  } finally {
    vi.unstubAllGlobals();
  }
});

test("the checksum notices any one character, and not the order of keys", () => {
  const checksumOf = (fields: object) => saveModel({ type: "any", formatVersion: 1 }, fields).checksum;
  const text = "Aé".repeat(8200);
  const places = [0, 1, 2, 3, 5, 8, 11, 16_382, 16_383, 16_384, 16_399];
  const texts = [text, ...places.map((place) => `${text.slice(0, place)}B${text.slice(place + 1)}`)];
  const values = [...texts, 1, "1", [1], { 0: 1 }, true, null, [1, 2], [2, 1], 1 + 2 ** -52];
  expect(new Set(values.map((value) => checksumOf({ value }))).size).toBe(values.length);
  expect(checksumOf({ a: -0, b: Number.NaN, c: undefined })).toBe(checksumOf({ b: null, a: 0 }));
});

test("models nest 100 deep, in saving and in loading", () => {
  const wrap = (model: object) => saveModel(pipeline, { steps: [{ name: "inner", model }], warnings: [] });
  let saved = standardScaler()
    .fit([[1], [3]])
    .toJSON();
  for (let depth = 0; depth < 100; depth++) saved = wrap(saved);
  const load = (text: string) => loadModel(text, [pipeline, standardScaler]);
  expect(
    load(JSON.stringify(saved))
      .transform([[4]])
      .toArray(),
  ).toEqual([[2]]);
  expect(() => wrap(saved)).toThrow("nested more than 100 deep");
  const opening = '{"type":"pipeline","formatVersion":1,"warnings":[],"steps":[{"name":"a","model":';
  expect(() => load(`${opening.repeat(5000)}0${"}]}".repeat(5000)}`)).toThrow("nested more than 100 deep");
});

test.each([
  ["all differ", (place: number) => Math.sqrt(place), false],
  ["come in runs of four", (place: number) => Math.sqrt(place >> 2), true],
  ["repeat with a long period", (place: number) => Math.sqrt(place % 25_000), true],
])("a long list whose numbers %s is indexed only if that is shorter", (_, numberAt, isIndexed) => {
  const values = Float64Array.from({ length: 100_000 }, (_, place) => numberAt(place));
  const packed = packNumbers(values);
  expect("indexes" in packed).toBe(isIndexed);
  expect(parseSaved({ packed }, { packed: savedNumbers() }).packed.join()).toBe(values.join());
});
