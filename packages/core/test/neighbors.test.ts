import fc from "fast-check";
import { afterEach, describe, expect, test } from "vitest";
import { seededRandom, setMemoryLimit, setThreads } from "../src/index.js";
import { type Metric, meanDistances, NeighborIndex, rowsOf } from "../src/neighbors/index.js";

const ALGORITHMS = ["auto", "kdTree", "brute"] as const;
const T = 1.7e12;

function plainDistance(metric: Metric, a: number[], b: number[]): number {
  const total = (term: (column: number) => number) => a.reduce((sum, _, column) => sum + term(column), 0);
  if (metric === "manhattan") return total((column) => Math.abs(a[column] - b[column]));
  if (metric === "euclidean")
    return Math.sqrt(total((column) => (a[column] - b[column]) * (a[column] - b[column])));
  const lengths = Math.hypot(...a) * Math.hypot(...b);
  if (lengths === 0) return Number(a.some(Boolean) || b.some(Boolean));
  return 1 - total((column) => a[column] * b[column]) / lengths;
}

function bruteForce(metric: Metric, rows: number[][], query: number[]) {
  return rows
    .map((cells, row) => ({ row, distance: plainDistance(metric, query, cells) }))
    .sort((a, b) => a.distance - b.distance);
}

type Random = ReturnType<typeof seededRandom>;

const CELLS: Record<string, (random: Random, row: number, column: number) => number> = {
  normal: (random) => random.normal(),
  "timestamps a millisecond apart": (random) => T + random.integer(50),
  "few values": (random) => random.integer(3),
  decimals: (random) => random.integer(30) / 10,
  "mostly zeros": (random) => (random.uniform() < 0.03 ? random.normal() : 0),
  "heavy tails": (random) => random.normal() / random.normal() ** 3,
  "unequal columns": (random, _, column) => random.normal() * 1e4 ** ((column % 5) - 2),
  "tight clusters far apart": (random, row) => 1e9 * (row % 3) + 1e-3 * random.normal(),
  sorted: (random, row) => row + random.uniform(),
  constant: () => 0.1,
};

const problems = fc
  .record({
    seed: fc.nat(),
    kind: fc.constantFrom(...Object.keys(CELLS)),
    queryKind: fc.option(fc.constantFrom(...Object.keys(CELLS)), { freq: 2 }),
    rowCount: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 41, max: 1300 })),
    width: fc.constantFrom(1, 2, 3, 4, 7, 16, 33),
    k: fc.integer({ min: 1, max: 45 }),
  })
  .map(({ seed, kind, queryKind, rowCount, width, k }) => {
    const random = seededRandom(seed);
    const draw = (name: string, count: number) =>
      Array.from({ length: count }, (_, row) =>
        Array.from({ length: width }, (_, column) => CELLS[name](random, row, column)),
      );
    const rows = draw(kind, rowCount);
    return {
      rows,
      queries: [...draw(queryKind ?? kind, 1 + (seed % 9)), ...rows.slice(-2)],
      k: Math.min(k, rowCount),
    };
  });

const sourceOf = (rows: number[][]) => rowsOf(Float64Array.from(rows.flat()), rows[0].length);
const indexesOf = (rows: number[][], metric: Metric) =>
  ALGORITHMS.map(
    (algorithm) => new NeighborIndex(Float64Array.from(rows.flat()), rows[0].length, metric, algorithm),
  );
const listed = ({ rows, distances }: { rows: Int32Array; distances: Float64Array }) =>
  Array.from(rows, (row, place) => ({ row, distance: distances[place] }));
const runs = (numRuns: number) => ({ seed: 1, numRuns });

afterEach(() => {
  setThreads();
  setMemoryLimit();
});

describe.each(["euclidean", "manhattan"] as const)("%s distance", (metric) => {
  test("the k nearest equal a 64-bit brute force, bit for bit, with ties to the lower row", () => {
    const property = fc.property(problems, ({ rows, queries, k }) => {
      const expected = queries.flatMap((query) => bruteForce(metric, rows, query).slice(0, k));
      for (const index of indexesOf(rows, metric))
        expect(listed(index.nearest(sourceOf(queries), k))).toEqual(expected);
    });
    fc.assert(property, runs(120));
  });

  test("a radius takes in exactly the rows that are at most that far", () => {
    const property = fc.property(problems, ({ rows, queries, k }) => {
      const all = queries.map((query) => bruteForce(metric, rows, query));
      const radius = all[0][(k * k) % rows.length].distance;
      const expected = all.map((list) => list.filter(({ distance }) => distance <= radius));
      for (const index of indexesOf(rows, metric)) {
        expect(JSON.stringify(index.within(sourceOf(queries), radius).map(listed))).toBe(
          JSON.stringify(expected),
        );
        expect([...index.nearestWithin(sourceOf(queries), radius)]).toEqual(
          expected.map(([first]) => first?.row ?? -1),
        );
      }
    });
    fc.assert(property, runs(50));
  });

  test("scales at which squares underflow or overflow only scale the distances", () => {
    const property = fc.property(
      problems,
      fc.constantFrom(-900, -520, -470, 500, 850),
      ({ rows, queries, k }, power) => {
        const scaled = (table: number[][]) => table.map((cells) => cells.map((cell) => cell * 2 ** power));
        const expected = queries
          .flatMap((query) => bruteForce(metric, rows, query).slice(0, k))
          .map(({ row, distance }) => ({ row, distance: distance * 2 ** power }));
        for (const index of indexesOf(scaled(rows), metric))
          expect(listed(index.nearest(sourceOf(scaled(queries)), k))).toEqual(expected);
      },
    );
    fc.assert(property, runs(40));
  });

  test("one huge row does not blur the tiny ones, and the ends of the range do no harm", () => {
    const rows = [[1e300], [3e-300], [1e-300], [-1.7e308], [1.7e308]];
    for (const index of indexesOf(rows, metric)) {
      expect(listed(index.nearest(sourceOf([[0]]), 3))).toEqual(
        [2, 1, 0].map((row) => ({ row, distance: rows[row][0] })),
      );
      expect([...index.nearest(sourceOf([[1.7e308]]), 5).rows]).toEqual([4, 0, 1, 2, 3]);
    }
  });
});

describe("cosine distance", () => {
  test("it is 1 − cos θ, and the same by every algorithm", () => {
    const property = fc.property(problems, ({ rows, queries, k }) => {
      const [first, ...others] = indexesOf(rows, "cosine").map((index) =>
        listed(index.nearest(sourceOf(queries), k)),
      );
      for (const other of others) expect(other).toEqual(first);
      const expected = queries.flatMap((query) => bruteForce("cosine", rows, query).slice(0, k));
      const errors = first.flatMap(({ row, distance }, place) => [
        distance - expected[place].distance,
        distance - plainDistance("cosine", queries[Math.floor(place / k)], rows[row]),
      ]);
      expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-14);
    });
    fc.assert(property, runs(60));
  });

  test("proportional rows tie at 0 whatever their size, and a row of zeros is at 1 from any other", () => {
    const rows = [
      [3 * 2 ** 1000, 7 * 2 ** 1000],
      [0, 0],
      [9, 21],
      [3 * 2 ** -1000, 7 * 2 ** -1000],
      [0.3, -1],
    ];
    for (const index of indexesOf(rows, "cosine")) {
      const { rows: found, distances } = index.nearest(
        sourceOf([
          [3, 7],
          [0, 0],
        ]),
        4,
      );
      expect([...found]).toEqual([0, 2, 3, 1, 1, 0, 2, 3]);
      expect([...distances]).toEqual([0, 0, 0, 1, 0, 1, 1, 1]);
    }
  });
});

test.each([5, 12, 40])(
  "in %i columns, many blocks on any number of threads give the brute force's answer",
  (width) => {
    const random = seededRandom(width);
    // The rows fill only four dimensions, so the trial on the way may change the method.
    const rows = Array.from({ length: 9000 }, () => {
      const hidden = [0, 0, 0, 0].map(random.normal);
      return Array.from({ length: width }, (_, column) => hidden[column % 4] + 0.01 * random.normal());
    });
    const results = [1, 3].flatMap((threads) => {
      setThreads(threads);
      return indexesOf(rows, "euclidean").map((index) => listed(index.nearest(index.ownRows, 3)));
    });
    expect(new Set(results.map((result) => JSON.stringify(result))).size).toBe(1);
    for (const row of [0, 4095, 4096, 8999])
      expect(results[0].slice(3 * row, 3 * row + 3)).toEqual(
        bruteForce("euclidean", rows, rows[row]).slice(0, 3),
      );
  },
);

test("a lone query that threads share gives the same answer as on one", () => {
  const random = seededRandom(5);
  const index = new NeighborIndex(
    Float64Array.from({ length: 30 * 40_000 }, () => random.integer(2)),
    30,
    "euclidean",
    "brute",
  );
  const queries = Array.from({ length: 200 }, () =>
    rowsOf(
      Float64Array.from({ length: 30 }, () => random.integer(2)),
      30,
    ),
  );
  const [alone, shared] = [1, 3].map((threads) => {
    setThreads(threads);
    // Some of these radii hold more rows than the first search has slots.
    const answer = (query: (typeof queries)[0], place: number) =>
      place % 4 === 0 ? index.within(query, place % 8 ? 2.5 : 2.9) : index.nearest(query, place % 2 ? 4 : 40);
    return JSON.stringify(queries.map(answer));
  });
  expect(shared).toBe(alone);
});

// The first rows are in the sample, so in sorted data a query near them gets too short a guess.
test.each(["normal", "sorted", "few values"])("many neighbours among many %s rows are exact", (kind) => {
  const random = seededRandom(5);
  const rows = Array.from({ length: 17_000 }, (_, row) =>
    [0, 1, 2].map((column) => CELLS[kind](random, row, column)),
  );
  const queries = [rows[3], rows[9000], [0.5, 0.5, 1e3], rows[16_999]];
  for (const metric of ["euclidean", "manhattan"] as const) {
    const index = new NeighborIndex(Float64Array.from(rows.flat()), 3, metric, "brute");
    const expected = queries.flatMap((query) => bruteForce(metric, rows, query).slice(0, 60));
    expect(listed(index.nearest(sourceOf(queries), 60))).toEqual(expected);
  }
});

test("Manhattan distance is exact where a query's sum on the grid could overflow", () => {
  const width = 150_000;
  const constantRows = (cells: number[]) => cells.map((cell) => new Array<number>(width).fill(cell));
  const index = new NeighborIndex(
    Float64Array.from(constantRows([0, 1, 2]).flat()),
    width,
    "manhattan",
    "brute",
  );
  expect([...index.nearest(sourceOf(constantRows([1e9, -1e9])), 2).rows]).toEqual([2, 1, 0, 1]);
});

test("indexes that evict each other from the arena still answer rightly", () => {
  const random = seededRandom(0);
  const all = Array.from({ length: 8 }, (_, place) => {
    const cells = Float64Array.from({ length: 500_000 }, random.uniform);
    return new NeighborIndex(cells, 10, "euclidean", place % 2 ? "kdTree" : "brute");
  });
  for (const index of [...all, ...all])
    expect([...index.nearest(rowsOf(index.cells.slice(70, 80), 10), 1).rows]).toEqual([7]);
});

test("lists of neighbours that cannot fit in memory are refused", () => {
  const index = new NeighborIndex(new Float64Array(3000), 1);
  setMemoryLimit(20e6);
  expect(() => index.within(index.ownRows, 1)).toThrow(/neighbours needs about .* the limit/);
  expect(() => index.nearest(index.ownRows, 3000)).toThrow(/neighbours needs about .* the limit/);
});

test.each(["euclidean", "manhattan", "cosine"] as const)(
  "mean %s distances to groups are in proportion to the plain ones",
  (metric) => {
    const random = seededRandom(2);
    const rows = Array.from({ length: 450 }, () => Array.from({ length: 41 }, random.normal));
    const groups = Int32Array.from(rows, (_, row) => (row === 7 ? 3 : row % 3 ? 1 : row % 2 ? 0 : 2));
    const sizes = Int32Array.from([0, 1, 2, 3], (group) => groups.filter((other) => other === group).length);
    const { own, nearest, nearestGroup } = meanDistances(
      { cells: Float64Array.from(rows.flat()), width: 41, metric },
      groups,
      sizes,
    );
    for (const [row, cells] of rows.entries()) {
      const means = [0, 0, 0, 0];
      for (const [other, group] of groups.entries()) {
        if (other !== row)
          means[group] +=
            plainDistance(metric, cells, rows[other]) / (sizes[group] - Number(group === groups[row]));
      }
      const least = Math.min(...means.toSpliced(groups[row], 1));
      expect(nearestGroup[row]).toBe(means.indexOf(least));
      expect(own[row] / nearest[row]).toBeCloseTo(means[groups[row]] / least, 9);
    }
  },
);
