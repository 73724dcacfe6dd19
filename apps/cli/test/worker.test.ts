import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { redisExecutor } from "@ml/distributed";
import { linearRegression } from "@ml/linear";
import { eventually, redisTest, startProgram, startRedis } from "@ml/test-redis";
import { crossValidate } from "@ml/validation";
import { expect, test } from "vitest";
import { entry, scratchFolder } from "./command.js";

const { ml, folder } = scratchFolder();
// No test may reach a server of the developer's.
delete process.env.ML_REDIS_URL;

test("there is no default URL", () => {
  const { status, stderr } = ml("worker");
  expect(status).toBe(1);
  expect(stderr).toContain("required option '--redis <url>'");
});

test.each([
  "--redis redis://:hunter2/@127.0.0.1",
  "--redis x --rdis=redis://me:hunter2@127.0.0.1",
  "--redis x redis://:hunter2@127.0.0.1",
  "--threads redis://:hunter2@127.0.0.1",
])("a mistake such as %s does not show the password", (flags) => {
  const { status, stderr } = ml(`worker ${flags}`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: /);
  expect(stderr).not.toContain("hunter2");
});

test("without @ml/distributed the command still starts, and ml worker names what is missing", () => {
  const source = join(entry, "../..");
  for (const part of ["bin", "dist", "package.json"])
    cpSync(join(source, part), join(folder, part), { recursive: true });
  const run = (...words: string[]) =>
    spawnSync(process.execPath, [join(folder, "bin/ml.js"), ...words], { encoding: "utf8" });
  expect(run("--help").stdout).toContain("worker");
  expect(run("worker", "--redis", "x").stderr).toBe(
    "error: ml worker needs the package @ml/distributed. Install it beside @ml/cli.\n",
  );
});

redisTest("ml worker serves a search behind a password, and stops when told to", async () => {
  const { port } = await startRedis("--requirepass", "hunter2");
  const url = `redis://:hunter2@127.0.0.1:${port}/3`;
  const worker = startProgram(process.execPath, [entry, "worker", "--threads", "1"], {
    ...process.env,
    ML_REDIS_URL: url,
  });
  await eventually(worker.output).toContain(
    `Waiting for tasks from redis://127.0.0.1:${port}/3 with 1 thread`,
  );
  const X = Array.from({ length: 30 }, (_, row) => [row]);
  const y = X.map(([x]) => 2 * x + (x % 3));
  const { scores } = await crossValidate(linearRegression(), X, y, { executor: redisExecutor({ url }) });
  expect(scores).toEqual((await crossValidate(linearRegression(), X, y)).scores);
  worker.child.kill("SIGTERM");
  expect(await worker.exit).toEqual([0, null]);
  expect(worker.output()).toMatch(/Received search \w+: 30 rows, 1 candidate\.\nStopped\.\n$/);
  expect(worker.output()).not.toContain("hunter2");
});
