import { seededRandom } from "@ml/core";
import { describe, expect, test } from "vitest";
import { glm } from "../../src/statistics/index.js";
import { data, expectClose } from "./reference.js";

const x = [0, 1, 2, 3, 4, 5];

describe.each(["logit", "probit", "cloglog", "cauchit"])("separation under the %s link", (link) => {
  const fit = (columns) => glm("y ~ .", columns, { family: "binomial", link });

  test("complete", () => {
    const model = fit({ x, y: [0, 0, 0, 1, 1, 1] });
    expect(model.warnings).toEqual([expect.stringMatching(/^Separation/)]);
    expect(model.summary()).toMatchObject({ separated: true, converged: false });
    expect([...model.predict({ x })]).toEqual([0, 0, 0, 1, 1, 1].map((y) => expect.closeTo(y, 5)));
    expect(() => model.confidenceIntervals()).toThrow(/separation/);
  });

  test("of one group, whose neighbour keeps its estimate", () => {
    const model = fit({ x: [0, 0, 0, 1, 1, 1], y: [0, 1, 0, 1, 1, 1] });
    expect(model.warnings).toEqual([expect.stringMatching(/^Separation/)]);
    expectClose(model.predict({ x: [0, 1] }), [1 / 3, 1], 1e-6);
    if (link === "logit") expectClose(model.coefficients["(Intercept)"], -Math.LN2, 1e-6);
  });

  test("is found just when it is there", () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 80; trial++) {
      const size = 5 + random.integer(30);
      const scores = Array.from({ length: size }, () => Math.round(8 * random.normal()));
      const y = scores.map((score, row) => (row < 2 ? row : Number(score + 3 * random.normal() > 0)));
      const [zeros, ones] = [0, 1].map((label) => scores.filter((_, row) => y[row] === label));
      const isSeparated = Math.max(...zeros) <= Math.min(...ones) || Math.max(...ones) <= Math.min(...zeros);
      expect(fit({ scores, y }).summary(), `trial ${trial}`).toMatchObject({
        separated: isSeparated,
        converged: !isSeparated,
      });
    }
  });

  test("of one rare level among many rows, or of all of them", () => {
    const random = seededRandom(2);
    const [u, v] = [0, 1].map(() => Array.from({ length: 2000 }, random.normal));
    const y = u.map((value, row) => (row < 2 ? 1 : Number(value + random.normal() > 0)));
    expect(fit({ u, v, y, group: y.map((_, row) => (row < 2 ? "rare" : "usual")) }).summary().separated).toBe(
      true,
    );
    expect(fit({ u, v, y: u.map((value, row) => Number(value > v[row])) }).summary().separated).toBe(true);
  });

  test.each([1e4, 999_999_999])("is not found in an outlier of %d, which changes nothing", (outlier) => {
    const { x, z, won } = data;
    const model = fit({ x: [outlier, ...x], z: [0, ...z], y: [1, ...won] });
    expect(model.warnings).toEqual([]);
    expectClose(Object.values(model.coefficients), Object.values(fit({ x, z, y: won }).coefficients), 1e-3);
  });
});

test("a level with no counts is separation for the Poisson family", () => {
  const model = glm("y ~ g", { g: ["a", "a", "b", "b"], y: [3, 5, 0, 0] }, { family: "poisson" });
  expect(model.summary().separated).toBe(true);
  expectClose(model.coefficients["(Intercept)"], Math.log(4));
});

test("the null model keeps the offset", () => {
  const columns = { x: x.slice(0, 5), y: [0, 3, 4, 12, 9], exposure: [1, 4, 2, 8, 3] };
  const model = glm("y ~ x + offset(log(exposure))", columns, { family: "poisson" });
  const { deviance, nullDeviance, aic } = model.summary();
  expectClose(
    [...Object.values(model.coefficients), deviance, nullDeviance, aic],
    [-0.78876604, 0.45229827, 2.41465462, 8.58263467, 21.06253456],
    1e-6,
  );
  expectClose(model.predict([{ x: 0, exposure: 10 }]), [10 * Math.exp(-0.78876604)], 1e-6);
});

test("a Gamma fit converges where R's start diverges", () => {
  const model = glm("y ~ x", { x, y: [1e-8, 2, 1e-6, 5, 1, 9] }, { family: "Gamma", link: "log" });
  expectClose(
    [...Object.values(model.coefficients), model.summary().deviance],
    [-0.900609, 0.604071, 62.78759],
    1e-6,
  );
  expect(model.warnings).toEqual([]);
});

test.each([
  ["gamma", "log"],
  ["gamma", "inverse"],
  ["gamma", "identity"],
  ["gaussian", "log"],
  ["gaussian", "inverse"],
])("units and timestamps change nothing for %s with the %s link", (family, link) => {
  const fit = (unit, shift) =>
    glm("y ~ x", { y: data.y.map((y) => y * unit), x: data.x.map((x) => 10 * x + shift) }, { family, link });
  const expected = fit(1, 0).summary().coefficients[1].pValue;
  for (const unit of [1e-12, 1e12])
    expectClose(fit(unit, 1.7e12).summary().coefficients[1].pValue, expected, 1e-6);
});

test("a perfect fit converges", () => {
  for (const family of ["poisson", "gamma", "gaussian"]) {
    for (const base of [1, 2]) {
      const model = glm("y ~ x", { x, y: x.map((power) => 3 * base ** power) }, { family, link: "log" });
      expect(model.summary().converged).toBe(true);
      expect(model.coefficients.x).toBeCloseTo(Math.log(base), 9);
    }
  }
});

test("a fit that does not converge says so", () => {
  expect(glm("won ~ x + z", data, { family: "binomial", maxIter: 1 }).warnings).toEqual([
    expect.stringMatching(/not converge in 1 iteration/),
  ]);
  const atEdge = glm("y ~ x", { x, y: [0, 0, 0, 2, 5, 9] }, { family: "poisson", link: "identity" });
  expect(atEdge.warnings).toEqual([expect.stringMatching(/edge/)]);
});

test("the second level is the success, unless the levels are given", () => {
  const fit = (levels) => glm("a ~ x", data, { family: "binomial", levels });
  expect([fit().summary().success, fit({ a: ["no", "Yes"] }).summary().success]).toEqual(["no", "Yes"]);
  expectClose(fit().coefficients.x, -fit({ a: ["no", "Yes"] }).coefficients.x);
});

test.each([
  ["b ~ x", { family: "binomial" }, /two classes.*3 classes/],
  ["y ~ x", { family: "binomial" }, /Row 0: .* from 0 to 1/],
  ["z ~ x", { family: "poisson" }, /Row \d+: .* at least 0/],
  ["won ~ x", { family: "gamma" }, /Row \d+: .* above 0/],
  ["I(0 * x) ~ z", { family: "binomial" }, /0 in every row/],
  ["b ~ x", {}, /categories/],
  ["y ~ x", { family: "poisson", link: "logit" }, /link must be "log" or/],
  ["y ~ x", { family: "logistic" }, /family must be/],
])("%s with %o is refused", (formula, options, message) => {
  expect(() => glm(formula, data, options)).toThrow(message);
});

test.each([1e-20, 1e-12, 1e12])("weights or counts of the size %d give each group its mean", (unit) => {
  const group = ["a", "a", "a", "b", "b", "b", "b"];
  const y = [0, 0, 1, 0, 1, 1, 1];
  const groups = { group: ["a", "b"] };
  const weighted = glm("y ~ group", { group, y }, { family: "binomial", weights: y.map(() => unit) });
  expectClose([...weighted.predict(groups)], [1 / 3, 3 / 4], 1e-10);
  const counts = glm("y ~ group", { group, y: y.map((count) => unit * count) }, { family: "poisson" });
  expectClose([...counts.predict(groups).map((mean) => mean / unit)], [1 / 3, 3 / 4], 1e-10);
});

describe("with so many columns that L-BFGS goes first", () => {
  const random = seededRandom(5);
  const rowCount = 2401;
  const draw = (value: (row: number) => number) => Array.from({ length: rowCount }, (_, row) => value(row));
  const codes = draw((row) => row % 120);
  const group = codes.map((code) => `g${code}`);
  const [a, b, c, d, e] = [0, 1, 2, 3, 4].map(() => draw(random.normal));
  const time = draw(() => 1.7e12 + random.integer(1000));
  const weights = draw((row) => row % 7);
  const counts = draw((row) => random.integer(4 + Math.round(3 * Math.exp(a[row] / 2))));
  const columns = { a, b, c, d, e, time, group, twice: a.map((value) => 2 * value) };

  test.each([
    ["poisson", counts],
    ["gamma", counts.map((count) => count + 5)],
  ])("the %s fit solves the likelihood equations", (family, y) => {
    const model = glm("y ~ . + a:b + offset(e / 1000)", { ...columns, y }, { family, weights });
    expect(model.summary()).toMatchObject({ converged: true, iterations: 1, aliased: ["twice"] });
    const means = model.predict(columns);
    const indicators = [0, 1, 119].map((level) => codes.map((code) => Number(code === level)));
    const others = [draw((row) => a[row] * b[row]), draw((row) => (time[row] - 1.7e12) / 1000)];
    for (const column of [a, d, e, ...others, ...indicators]) {
      const score = column.reduce(
        (total, value, row) => total + weights[row] * value * (y[row] - means[row]),
        0,
      );
      expect(Math.abs(score) / rowCount).toBeLessThan(1e-10);
    }
  });

  test("one level that is separated is still found", () => {
    const y = counts.map((count, row) => (codes[row] === 7 ? 0 : count));
    expect(glm("y ~ a + group", { a, group, y }, { family: "poisson" }).summary().separated).toBe(true);
  });
});
