import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
// The generated bindings import the built package, so this does too, to share its arena.
import { setThreads } from "@ml/core";
import { withArena } from "@ml/core/authoring";
import fc from "fast-check";
import { afterEach, expect, test } from "vitest";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
execFileSync(process.execPath, [here("../node_modules/@ml/kernel-builder/bin/buildKernels.js"), "probes"], {
  cwd: here("."),
});
// "#kernels" stands for the package's own dist, where a test's kernels do not belong.
const bindings = here("src/generated/probes.ts");
writeFileSync(
  bindings,
  readFileSync(bindings, "utf8").replace("#kernels/probes", "../../dist/kernels/probes.js"),
);
const probes = await import(bindings);

afterEach(() => setThreads());

const pause = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

function probe(kernel, values, tasks, { trappingThread = -1, meanwhile } = {}) {
  return withArena((arena) => {
    const results = arena.allocate(Float64Array, values.length);
    const counts = arena.allocate(Int32Array, Math.max(256, values.length));
    const fields = {
      values: arena.copy(Float64Array, values),
      length: values.length,
      results,
      counts,
      trappingThread,
    };
    arena.run(kernel, arena.struct(probes.Probe, fields), { tasks, nanoseconds: 1e9, meanwhile });
    return { results: results.view.slice(), counts: counts.view.slice(0, tasks) };
  });
}

/** Waits until a worker has taken a task. */
function startWorkers(threads) {
  setThreads(threads);
  const run = () => probe(probes.mark, new Float64Array(8), 8, { meanwhile: () => pause(20) });
  for (let tries = 0; !run().results.some(Boolean); tries++) expect(tries).toBeLessThan(500);
}

test("every task runs once, on any thread, while the memory grows", () => {
  startWorkers(3);
  for (let round = 0; round < 300; round++) {
    const tasks = 2 + ((round * 7919) % 10_000);
    withArena((arena) => {
      arena.allocate(Uint8Array, round * 200_000, { cleared: false });
      expect(probe(probes.mark, new Float64Array(tasks), tasks).counts.every((count) => count === 1)).toBe(
        true,
      );
    });
  }
}, 60_000);

test("a trap in a worker, or an error in the caller, is thrown and leaves the pool usable", () => {
  startWorkers(2);
  const values = new Float64Array(64);
  expect(() => probe(probes.mark, values, 64, { trappingThread: 1, meanwhile: () => pause(1000) })).toThrow(
    /mark trapped in a worker/,
  );
  const fail = () => {
    throw new Error("Bad row");
  };
  expect(() => probe(probes.mark, values, 64, { meanwhile: fail })).toThrow("Bad row");
  expect(probe(probes.mark, values, 64).counts).toEqual(new Int32Array(64).fill(1));
}, 60_000);

test("a scope's memory is reused, and comes back cleared", () => {
  const borrow = () =>
    withArena((arena) => {
      const { address, view } = arena.allocate(Int32Array, 100);
      return { address, wasClear: !view.some(Boolean), filled: view.fill(7)[0] };
    });
  expect(borrow()).toEqual({ address: borrow().address, wasClear: true, filled: 7 });
});

test("a model in use stays resident, while discarded ones do not pile up", () => {
  let uploads = 0;
  const upload = (arena, { mark }) => {
    uploads++;
    const span = arena.allocate(Uint8Array, 2 ** 20);
    span.view.fill(mark);
    return span;
  };
  const use = (model) => withArena((arena) => [arena.resident(model, upload).view.at(-1), arena.top]);
  const live = { mark: 200 };
  for (let step = 0; step < 200; step++) {
    expect(use({ mark: step })[0]).toBe(step);
    const [mark, top] = use(live);
    expect(mark).toBe(200);
    expect(top).toBeLessThan(24 * 2 ** 20);
  }
  expect(uploads).toBeLessThan(220);
});

test("vector exp and log agree with Math to 14 digits", () => {
  const exponents = Float64Array.from({ length: 4000 }, (_, step) => 700 * (step / 2000 - 1) ** 3);
  const { results: powers } = probe(probes.exponentials, exponents, 2000);
  const { results: logs } = probe(probes.logarithms, powers, 2000);
  expect(
    Math.max(...powers.map((power, step) => Math.abs(power / Math.exp(exponents[step]) - 1))),
  ).toBeLessThan(2e-14);
  expect(
    Math.max(...logs.map((log, step) => Math.abs(log - Math.log(powers[step])) / Math.max(1, Math.abs(log)))),
  ).toBeLessThan(2e-14);
});

test("the radix sort orders all doubles", () => {
  const sorts = (values) => {
    expect(probe(probes.sort, values, 1).results).toEqual(values.map((value) => value + 0).sort());
  };
  fc.assert(fc.property(fc.float64Array({ noNaN: true, maxLength: 300 }), sorts), { seed: 1 });
});

test("setThreads says what it accepts", () => {
  expect(() => setThreads(0)).toThrow(/whole number from 1 to 256; got 0/);
});
