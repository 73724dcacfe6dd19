// Workers load the built package, so these tests do too.
import { execFileSync } from "node:child_process";
import { deserialize, serialize } from "node:v8";
import { pipeline, setThreads, standardScaler } from "@ml/core";
import { threadsToUse } from "@ml/core/authoring";
import { knnClassifier } from "@ml/neighbors";
import { afterEach, describe, expect, it } from "vitest";
import {
  crossValidate,
  gridSearch,
  halvingGridSearch,
  jobId,
  serialExecutor,
  taskRunner,
} from "../dist/index.js";
import caret from "./fixtures/caret.json" with { type: "json" };

const { X, y } = caret;
const learner = pipeline({ scale: standardScaler(), model: knnClassifier() });
const grid = { "model.nNeighbors": [1, 2, 3, 4, 1000] };
const scoresOf = (search) => search.candidates.map(({ scores, error }) => ({ scores, error }));

afterEach(() => setThreads());

describe("an executor elsewhere", () => {
  const viaJson = (value) => JSON.parse(JSON.stringify(value));

  /** It has only bytes to go on, and delivers backwards and twice. */
  function remote(factories = { standardScaler, knnClassifier }) {
    const log = { jobs: [], tasks: [], closes: [] };
    async function open(job) {
      log.jobs.push(await jobId(job));
      const runTask = taskRunner(deserialize(serialize(job)), (type) => factories[type]);
      async function run(tasks, { onResult }) {
        log.tasks.push(...tasks.map(({ id }) => id));
        for (const task of [...tasks, ...tasks].reverse()) onResult(viaJson(runTask(viaJson(task))));
      }
      return { run, close: (outcome) => void log.closes.push(outcome) };
    }
    return { log, open };
  }

  it.each([gridSearch, halvingGridSearch])("gives the scores of a serial %o", async (search) => {
    const scoring = ["logLoss", "kappa", (truth, predictions) => truth.indexOf(predictions[0])];
    const options = { scoring, sampling: "up", ...(search === halvingGridSearch && { minResources: 10 }) };
    const executor = remote();
    const serial = await search(learner, grid, X, y, { ...options, executor: serialExecutor() });
    expect(scoresOf(await search(learner, grid, X, y, { ...options, executor }))).toEqual(scoresOf(serial));
    expect(new Set(executor.log.tasks).size).toBe(executor.log.tasks.length);
    expect(executor.log.closes).toEqual([{ finished: true }]);
  });

  it("sees the same identities for the same search, and others for any other", async () => {
    const logOf = async (...inputs) => {
      const executor = remote();
      await crossValidate(inputs[0], inputs[1], inputs[2], { ...inputs[3], executor });
      return executor.log;
    };
    expect(await logOf(learner, X, y)).toEqual(await logOf(learner, structuredClone(X), y));
    const logs = await Promise.all([
      logOf(learner, X, y),
      logOf(learner.with({ "scale.withMean": false }), X, y),
      logOf(learner, X.with(44, [0, 0]), y),
      logOf(learner, X, y, { seed: 1 }),
      logOf(learner, X, y, { scoring: "f1" }),
      logOf(learner, X, y, { sampling: "up" }),
    ]);
    expect(new Set(logs.map(({ jobs }) => jobs[0])).size).toBe(logs.length);
  });

  it("is closed as unfinished on cancellation", async () => {
    const [executor, controller] = [remote(), new AbortController()];
    const options = { executor, signal: controller.signal, onProgress: () => controller.abort() };
    await expect(gridSearch(learner, grid, X, y, options)).rejects.toMatchObject({ name: "AbortError" });
    expect(executor.log.closes).toEqual([{ finished: false }]);
  });

  it("is found out if it lacks a learner, or drops tasks", async () => {
    await expect(crossValidate(learner, X, y, { executor: remote({ standardScaler }) })).rejects.toThrow(
      'no learner of the type "knnClassifier"',
    );
    const idle = { open: () => ({ run: async () => {}, close() {} }) };
    await expect(crossValidate(learner, X, y, { executor: idle })).rejects.toThrow("no result for 5 tasks");
  });

  it("is never sent a learner that was put together by hand", async () => {
    const executor = remote();
    const { warnings } = await crossValidate({ ...knnClassifier(), fit: learner.fit }, X, y, { executor });
    expect(executor.log.jobs).toEqual([]);
    expect(warnings[0]).toContain("ran on the calling thread");
  });
});

describe("threads", () => {
  /** Runs a script in a process that must then end by itself. `run` lasts until a worker has had time to join. */
  function inNewProcess(script: string): unknown {
    const prelude = `
      import { pipeline, setThreads, standardScaler } from "@ml/core";
      import { knnClassifier } from "@ml/neighbors";
      import { crossValidate, kFold } from "../dist/index.js";
      import { probe } from "./probe/index.js";
      const [X, y] = ${JSON.stringify([X, y])};
      const inner = pipeline({ scale: standardScaler(), model: knnClassifier() });
      const run = (changes, options) =>
        crossValidate(probe({ inner, milliseconds: 40, ...changes }), X, y, { cv: kFold({ repeats: 16 }), ...options });
      const places = ({ warnings }) => warnings.map((text) => text.replace(/.*: /, "")).sort();
      const print = (value) => console.log(JSON.stringify(value));
      setThreads(1);
      const serial = await run({ milliseconds: 0 });
      const agrees = ({ scores, predictions }) =>
        JSON.stringify([scores, predictions]) === JSON.stringify([serial.scores, serial.predictions]);
      setThreads(3);`;
    const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "-e", prelude + script];
    return JSON.parse(
      execFileSync(process.execPath, flags, { cwd: import.meta.dirname, encoding: "utf8", timeout: 100_000 }),
    );
  }

  it("share a long job, with one kernel thread each, and give the serial results", () => {
    const script = `
      const result = await run({}, { cv: kFold({ repeats: 16 }) });
      setThreads(1);
      print([agrees(result), places(result), places(await run({ milliseconds: 8 }))]);`;
    expect(inNewProcess(script)).toEqual([
      true,
      ["caller with 1", "caller with 3", "worker with 1"],
      ["caller with 1"],
    ]);
  });

  it("redo the tasks of a worker that dies", () => {
    expect(inNewProcess(`print(agrees(await run({ inWorker: "exit", milliseconds: 25 })));`)).toBe(true);
  });

  it("abandon a worker's fit on cancellation", () => {
    const script = `
      const signal = AbortSignal.timeout(1500);
      print(await run({ inWorker: "hang" }, { signal }).catch((error) => error.name));`;
    expect(inNewProcess(script)).toBe("TimeoutError");
  });

  it("leave the thread count as it was", async () => {
    setThreads(3);
    await gridSearch(learner, grid, X, y);
    expect(threadsToUse()).toBe(3);
  });
});
