import { describe, expect, test } from "vitest";
import { csv, scratchFolder, TIMEOUT } from "./command.js";

const { ml, read, write } = scratchFolder();
const CENTERS = [
  [20, 10_000],
  [40, 90_000],
  [60, 30_000],
];

/** Row i is in group i mod 3. */
const customers = csv("id,age,income,plan", 90, (row) => {
  const [age, income] = CENTERS[row % 3];
  const plan = ["basic", "plus", "\u001b[31mpro"][row % 3];
  return [String(row + 1).padStart(3, "0"), age + (row % 5) - 2, income + 200 * (row % 7), plan].join();
});
write("customers.csv", customers);

const cellsOf = (text: string) =>
  text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));

describe("ml cluster", { timeout: TIMEOUT }, () => {
  test("suggests k, describes the groups in their own units, and leaves identifiers out", () => {
    const { stdout, stderr, status } = ml("cluster customers.csv");
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toMatch(/Left out +"id"/);
    expect(stdout).toMatch(/k-means with k = 3, at the elbow/);
    expect(stdout).toMatch(/ 30 +33\.3%.* plus .* 40\.00/);
    expect(stdout).not.toContain("\u001b");
  });

  test.each(["kmeans", "hierarchical", "dbscan --eps 0.5"])(
    "%s writes labels that its saved model predicts",
    (method) => {
      expect(
        ml(`cluster customers.csv -m ${method} --out labels.csv --carry id --save model.json`).status,
      ).toBe(0);
      const [header, ...rows] = cellsOf(read("labels.csv"));
      const labels = rows.map(([, label]) => label);
      expect([header, rows[6][0]]).toEqual([["id", "cluster"], "007"]);
      expect(labels.slice(0, 3).sort()).toEqual(["0", "1", "2"]);
      expect(labels).toEqual(labels.map((_, row) => labels[row % 3]));
      expect(cellsOf(ml("predict model.json customers.csv").stdout).slice(1).flat()).toEqual(labels);
    },
  );

  test("--json gives the figures of the chosen columns", () => {
    const input = "a,b\n0,5\n2,1\n10,7\n12,3\n";
    const summary = JSON.parse(ml("cluster - --columns a --no-scale -k 2 --json", input).stdout);
    expect(summary).toMatchObject({
      columns: ["a"],
      elbow: null,
      betweenShare: expect.closeTo(100 / 104, 12),
    });
    expect(summary.clusters.map(({ typical }) => typical.a).sort()).toEqual([1, 11]);
    expect(summary.silhouette.mean).toBeCloseTo((9 / 11 + 7 / 9) / 2, 12);
  });

  test.each([
    ["--eps 1", /--eps is for --method dbscan/],
    ["-k 91", /only 90 rows/],
    ["--out customers.csv", /also an input/],
    ["--out same --save ./same", /same file/],
  ])("refuses %s", (flags, message) => {
    const { stderr, status } = ml(`cluster customers.csv ${flags}`);
    expect([status, read("customers.csv")]).toEqual([1, customers]);
    expect(stderr).toMatch(message);
  });
});
