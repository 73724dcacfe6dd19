// Large saved models, in a process that has trained nothing.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { loadAnyModel } from "@ml/auto";
import { randomForestClassifier } from "@ml/ensemble";
import { knnClassifier } from "@ml/neighbors";
import { svc } from "@ml/svm";
import { describe, expect, test } from "vitest";

const X = Array.from({ length: 3000 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
const y = X.map((_, row) => row % 2);

/** Runs a function's body in a new process, where it has `text`, `X` and `loadAnyModel`. Gives what it returns. */
function inNewProcess(text: string, body: string) {
  const script = `
    import { readFileSync } from "node:fs";
    import { loadAnyModel } from "@ml/auto";
    const { text, X } = JSON.parse(readFileSync(0, "utf8"));
    console.log(JSON.stringify((() => { ${body} })()));`;
  const flags = ["--expose-gc", "--disallow-code-generation-from-strings", "--input-type=module"];
  const output = execFileSync(process.execPath, [...flags, "--eval", script], {
    cwd: fileURLToPath(new URL(".", import.meta.url)),
    input: JSON.stringify({ text, X }),
    encoding: "utf8",
  });
  return JSON.parse(output);
}

describe.each([svc(), knnClassifier(), randomForestClassifier({ nEstimators: 200 })])(
  "a saved $type",
  (learner) => {
    const model = learner.fit(X, y);
    const text = JSON.stringify(model);

    test("gives the same classes, predictions and probabilities", () => {
      const body = `
      const model = loadAnyModel(text);
      return [model.classes, model.predict(X), model.predictProba(X).toArray()];`;
      expect(inNewProcess(text, body)).toEqual([
        model.classes,
        model.predict(X),
        model.predictProba(X).toArray(),
      ]);
    });

    test("is refused when it is cut short", () => {
      for (const length of [1, text.length >> 1, text.length - 1]) {
        expect(() => loadAnyModel(text.slice(0, length))).toThrow(/damaged|cut short/);
      }
    });
  },
);

test("a thousand more loads of an svc, each of them used, leave memory flat", () => {
  const text = JSON.stringify(svc().fit(X, y));
  const body = `
    function memoryAfterLoads(count) {
      for (let load = 0; load < count; load++) {
        loadAnyModel(text).predictProba([X[load]]);
        // Dead buffers can outlast minor collections, by up to 80 MB.
        if (load % 50 === 0) gc();
      }
      gc();
      return process.memoryUsage().rss;
    }
    return [memoryAfterLoads(1000), memoryAfterLoads(1000)];`;
  const [before, after] = inNewProcess(text, body);
  // Keeping either the loaded arrays or their copies in the kernels' memory would take over half of this.
  // The allocator alone moves the resident size by up to an eighth of it.
  const allTheFiles = 1000 * text.length;
  expect(after - before).toBeLessThan(allTheFiles / 4);
});
