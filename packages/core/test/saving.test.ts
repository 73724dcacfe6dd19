import fc from "fast-check";
import { expect, test } from "vitest";
import { packArray, packNumbers, parseSaved, savedNumbers, saveModel } from "../src/authoring.js";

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
