// A package of one learner, which fits another and tells where it ran.
import { isMainThread } from "node:worker_threads";
import { defineLearner, option, threadsToUse } from "@ml/core/authoring";
import { origin } from "./origin.js";

const never = new Int32Array(new SharedArrayBuffer(4));

export const probe = defineLearner({
  type: "probe",
  task: "classification",
  origin,
  formatVersion: 1,
  rules: {
    inner: option.custom(null, "a learner", () => true),
    milliseconds: option.number(0),
    inWorker: option.oneOf("fit", ["fit", "exit", "hang"]),
  },
  fitWith:
    ({ inner, milliseconds, inWorker }) =>
    (X, y, options) => {
      if (!isMainThread && inWorker === "exit") process.exit(1);
      Atomics.wait(never, 0, 0, !isMainThread && inWorker === "hang" ? Infinity : milliseconds);
      const place = `${isMainThread ? "caller" : "worker"} with ${threadsToUse()}`;
      return { ...inner.fit(X, y, options), warnings: [place] };
    },
});
