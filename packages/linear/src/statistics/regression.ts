// R's two functions. Each is also the type that `loadModel` takes for its models.
import type { ModelType, SavedModel } from "@ml/core";
import type { Data } from "../formula/readColumns.js";
import { familyOf } from "./families.js";
import { fitModel } from "./fit.js";
import { type GlmModel, glmModel, type LmModel, lmModel } from "./model.js";
import { type GlmOptions, glmRules, type LmOptions, readProblem, resolveWithWeights } from "./problem.js";
import { FORMAT_VERSION, loadFitted } from "./saving.js";

function fitLm(formula: string, data: Data, options?: LmOptions): LmModel {
  const { weights, levels } = resolveWithWeights("lm", {}, options);
  return lmModel(
    fitModel(readProblem("lm", formula, data, { family: familyOf("gaussian"), weights, levels })),
  );
}

function fitGlm(formula: string, data: Data, options?: GlmOptions): GlmModel {
  const { family, link, maxIter, weights, levels } = resolveWithWeights("glm", glmRules(), options);
  const problem = readProblem("glm", formula, data, { family: familyOf(family, link), weights, levels });
  return glmModel(fitModel(problem, { maxIter }));
}

/** Fits a linear model by least squares: `lm("Profit ~ .", table).summary()`. */
export const lm: typeof fitLm & ModelType<LmModel> = /* @__PURE__ */ Object.assign(fitLm, {
  type: "lm",
  formatVersion: FORMAT_VERSION,
  load: (saved: SavedModel) => lmModel(loadFitted(saved)),
});

/** Fits a generalised linear model by maximum likelihood: `glm("bought ~ age", table, { family: "binomial" })`. */
export const glm: typeof fitGlm & ModelType<GlmModel> = /* @__PURE__ */ Object.assign(fitGlm, {
  type: "glm",
  formatVersion: FORMAT_VERSION,
  load: (saved: SavedModel) => glmModel(loadFitted(saved)),
});
