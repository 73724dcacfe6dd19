import { type BanditFactory, defineBandit } from "../defineBandit.js";
import { drawItem } from "../math/sampling.js";
import type { Arm } from "../state/arm.js";
import { Policy } from "./policy.js";

class UniformRandom extends Policy<object> {
  choose(): Arm {
    return drawItem(this.random, this.experience.active);
  }
}

/** Chooses every arm equally often, whatever it pays: an A/B test, and the baseline for the other policies. */
export const uniformRandom: BanditFactory<object> = /* @__PURE__ */ defineBandit({
  type: "uniformRandom",
  rules: () => ({}),
  Policy: UniformRandom,
});
