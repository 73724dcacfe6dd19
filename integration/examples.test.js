// The TypeScript in each README is one program, which must pass the type checker and run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { publicPackages } from "../scripts/packages.js";
import { compile, findProgram, here, run } from "./tools.js";

const project = inject("project");

const examples = new Map(
  [here(".."), ...publicPackages().map(({ folder }) => folder)].flatMap((folder, place) => {
    const blocks = readFileSync(join(folder, "README.md"), "utf8").matchAll(/^```ts\n(.*?)^```/gms);
    const program = [...blocks].map(([, code]) => code).join("\n");
    return program ? [[place === 0 ? "root" : basename(folder), program]] : [];
  }),
);

beforeAll(() => {
  // The server takes any free port, and says which.
  const onFreePort = (program) =>
    program.replace(
      '.listen(3000, "127.0.0.1")',
      '.listen(0, "127.0.0.1", function (this: any) { console.log(this.address().port); })',
    );
  for (const [name, program] of examples)
    writeFileSync(join(project, `readme-${name}.ts`), onFreePort(program));
  compile(
    project,
    [...examples.keys()].map((name) => `readme-${name}.ts`),
    ["--types", "node", "--skipLibCheck"],
  );
  cpSync(here("../packages/interop/test/fixtures"), project, { recursive: true });
});

/** Starts a program, and gives its output once that matches. */
async function start(command, args, ready) {
  const child = spawn(command, args, { cwd: project });
  onTestFinished(() => child.kill("SIGKILL"));
  let output = "";
  const printed = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        if (ready.test(output)) resolve(output);
      });
    }
  });
  return Promise.race([printed, once(child, "exit").then(() => Promise.reject(new Error(output)))]);
}

test.each([...examples.keys()].filter((name) => name !== "bandit" && name !== "distributed"))(
  "%s",
  (name) => {
    expect(run(project, "node", [`readme-${name}.js`])).not.toMatch(/NaN|\[object Object\]/);
  },
);

test("bandit", async () => {
  const address = `http://127.0.0.1:${Number(await start("node", ["readme-bandit.js"], /\d+\n/))}`;
  const { id } = await (await fetch(`${address}/headline`)).json();
  const click = async () => (await fetch(`${address}/click/${id}`, { method: "POST" })).json();
  expect([await click(), await click()]).toEqual([{ counted: true }, { counted: false }]);
});

const redis = findProgram("redis-server");

test.skipIf(!redis)("distributed", async () => {
  const port = run(project, "node", [
    "-e",
    'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })',
  ]).trim();
  const url = `redis://127.0.0.1:${port}`;
  await start(redis, ["--port", port, "--bind", "127.0.0.1", "--save", ""], /Ready to accept/);
  await start(join(project, "node_modules/.bin/ml"), ["worker", "--redis", url], /\S/);
  expect(run(project, "node", ["readme-distributed.js"], { ML_REDIS_URL: url })).toMatch(
    /Best of 3 candidates/,
  );
});
