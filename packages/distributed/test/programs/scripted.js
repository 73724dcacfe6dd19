// A learner that predicts a constant, records each fit, and can be told to block or to die.
import { appendFileSync, existsSync } from "node:fs";
import { threadId } from "node:worker_threads";

function fit({ constant, log, gate, gatedFrom = 0, fates = {} }, y) {
  // The training targets' sum tells the folds apart.
  const task = `${constant}/${y.reduce((sum, value) => sum + value)}`;
  if (log) appendFileSync(log, `${JSON.stringify({ pid: process.pid, threadId, task })}\n`);
  if (fates[task] === "kill") process.kill(process.pid, "SIGKILL");
  if (fates[task] === "crash") process.exit(7);
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const isGated = constant >= gatedFrom || fates[task] === "wait";
  while (gate && isGated && !existsSync(gate)) Atomics.wait(pause, 0, 0, 10);
  return { task: "regression", warnings: [], predict: (X) => new Float64Array(X.rowCount).fill(constant) };
}

export function scripted(options) {
  return Object.freeze({ type: "scripted", task: "regression", options, fit: (_X, y) => fit(options, y) });
}
scripted.type = "scripted";
