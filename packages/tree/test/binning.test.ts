import { seededRandom } from "@ml/core";
import { readFeatures } from "@ml/core/authoring";
import { expect, test } from "vitest";
import { planBins } from "../src/index.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);

function plan(values, { maxBins = 255, weights, warn = () => {} } = {}) {
  const rows = readFeatures(values.map((value) => [value]));
  return planBins({
    schema: rows.schema,
    rows,
    targets: new Float64Array(values.length),
    areClasses: false,
    weights,
    maxBins,
    random: seededRandom(),
    warn,
  });
}
const cutsOf = (values, options) =>
  Array.from(plan(values, options)[0].cuts, (cut) => Number(cut.toFixed(4)));

test("few values are all cut apart, halfway", () => {
  expect(cutsOf([4, -1, null, 2, 4, -0, 0])).toEqual([-0.5, 1, 3]);
  expect(cutsOf([null, null])).toEqual([]);
});

test.each([10, 200])("%d values that differ only in their last bits are put in order", (count) => {
  const steps = seededRandom(1).shuffle(range(count));
  const values = [7, ...steps.flatMap((step) => [2 ** 40 + step, -(2 ** 40) - step])];
  const cuts = [...plan(values, { maxBins: 21 })[0].cuts];
  const below = cuts.map((cut) => values.filter((value) => value <= cut).length);
  expect(below).toEqual(range(20).map((bin) => Math.round(((bin + 1) * values.length) / 21)));
});

test("many values are cut at quantiles of the weight", () => {
  expect(cutsOf(range(100), { maxBins: 4 })).toEqual([24.5, 49.5, 74.5]);
  const weights = Float64Array.from(range(100), (value) => (value < 25 ? 3 : 1));
  expect(cutsOf(range(100), { maxBins: 2, weights })).toEqual([24.5]);
});

test("a value that fills most rows takes one bin, and leaves the others to the rest", () => {
  expect(cutsOf([...range(41), ...range(5000).map(() => 20)], { maxBins: 5 })).toEqual([
    9.5, 19.5, 20.5, 30.5,
  ]);
});

test("the sample covers sorted data from end to end", () => {
  const cuts = cutsOf(range(300_000), { maxBins: 10 });
  expect(Math.max(...cuts.map((cut, place) => Math.abs(cut / 300_000 - (place + 1) / 10)))).toBeLessThan(
    0.01,
  );
});

test("levels past the limit are pooled, with a warning", () => {
  const warnings = [];
  const features = plan(
    range(18_000).map((row) => `L${row % 9000}`),
    { warn: (text) => warnings.push(text) },
  );
  expect(features.reduce((levels, { binCount }) => levels + binCount - 2, 0)).toBe(32 * 254);
  expect(warnings).toEqual([expect.stringMatching(/8,128 most frequent levels.*9,000 levels/)]);
});
