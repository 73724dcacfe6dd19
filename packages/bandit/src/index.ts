export type { Bandit } from "./bandit.js";
export type { BanditFactory } from "./defineBandit.js";
export { comparePolicies, type PolicyResult } from "./evaluation/comparePolicies.js";
export {
  inversePropensity,
  type Log,
  type LoggedEvent,
  type PropensityEstimate,
  type ReplayEstimate,
  replay,
  type TargetPolicy,
} from "./evaluation/offPolicy.js";
export { type Simulation, type SimulationOptions, simulate } from "./evaluation/simulate.js";
export type { ArmSummary } from "./evaluation/summary.js";
export { loadBandit } from "./loadBandit.js";
export type { Arms, BanditOptions } from "./options.js";
export { type EpsilonGreedyOptions, epsilonGreedy } from "./policies/epsilonGreedy.js";
export { type LinUcbBandit, type LinUcbOptions, linUcb } from "./policies/linUcb.js";
export { type ThompsonOptions, thompson } from "./policies/thompson.js";
export { type UcbBandit, type UcbOptions, ucb } from "./policies/ucb.js";
export { uniformRandom } from "./policies/uniformRandom.js";
export type { ArmName } from "./state/arm.js";
export type { Context } from "./state/context.js";
