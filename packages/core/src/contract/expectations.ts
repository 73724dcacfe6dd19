// Assertions that need no test framework, so that the contract runs under any.
import fc from "fast-check";

export function expectThat(condition: boolean, promise: string): asserts condition {
  if (!condition) throw new Error(`Expected that ${promise}.`);
}

/** Compares outputs cell by cell: exactly, or to a tolerance relative to 1 or to the expected value. */
export function expectOutputs(actual: number[][], expected: number[][], what: string, tolerance = 0): void {
  const [actualCells, expectedCells] = [actual.flat(), expected.flat()];
  expectThat(
    actual.length === expected.length && actualCells.length === expectedCells.length,
    `${what} keeps the shape`,
  );
  for (const [place, cell] of actualCells.entries()) {
    const wanted = expectedCells[place];
    const isClose =
      Object.is(cell, wanted) || Math.abs(cell - wanted) <= tolerance * Math.max(1, Math.abs(wanted));
    expectThat(isClose, `${what} gives ${wanted} in cell ${place}, but it gave ${cell}`);
  }
}

export function errorFrom(call: () => unknown): Error | undefined {
  try {
    call();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

export function expectError(call: () => unknown, what: string, ...patterns: RegExp[]): void {
  const error = errorFrom(call);
  expectThat(error !== undefined, `${what} throws`);
  for (const pattern of patterns) {
    expectThat(
      pattern.test(error.message),
      `the error for ${what} matches ${pattern}, but it is "${error.message}"`,
    );
  }
}

/** Checks a property on seeded examples of many sizes. A failure reports the smallest. */
export function forAllExamples(property: (seed: number, rowCount: number) => void, numRuns = 12): void {
  fc.assert(fc.property(fc.nat(), fc.integer({ min: 12, max: 120 }), property), {
    seed: 1,
    numRuns,
    includeErrorInReport: true,
  });
}
