import { loadModel } from "@ml/core";
import type { Bandit } from "./bandit.js";
import { epsilonGreedy } from "./policies/epsilonGreedy.js";
import { linUcb } from "./policies/linUcb.js";
import { thompson } from "./policies/thompson.js";
import { ucb } from "./policies/ucb.js";
import { uniformRandom } from "./policies/uniformRandom.js";
import type { ArmName } from "./state/arm.js";

/** Loads what `JSON.stringify(bandit)` wrote. It goes on to choose exactly as the saved bandit would have. */
export function loadBandit<Name extends ArmName = ArmName>(saved: string | object): Bandit<Name> {
  return loadModel(saved, [ucb, thompson, epsilonGreedy, uniformRandom, linUcb]) as Bandit<Name>;
}
