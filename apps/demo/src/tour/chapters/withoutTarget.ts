import { checkbox, select, slider } from "../../ui/controls.js";
import { type Chapter, ladder, type Step } from "../step.js";
import type * as bandit from "../steps/bandits.js";
import type * as hierarchy from "../steps/hierarchical-clustering.js";
import type * as means from "../steps/k-means.js";
import type * as components from "../steps/principal-components.js";

const kMeans: Step<means.Settings> = {
  id: "k-means",
  title: "k-means and the elbow",
  summary: "Find groups, and how many there are.",
  method:
    "k-means gives every row to the nearest of k centres, moves each centre to the mean of its rows, and repeats until nothing changes. That lowers the inertia, the sum of squared distances to the centres. More centres always lower it further, so look for the elbow: the k after which another centre gains little.",
  experiment:
    "Ask for too few clusters, then too many: k-means obliges either way. Then widen the groups until they overlap, and the elbow fades.",
  controls: () => ({
    nClusters: slider("Clusters, k", { min: 1, max: 10, value: 5 }),
    groups: slider("True groups", { min: 2, max: 8, value: 5 }),
    spread: slider("Their spread", { min: 0.1, max: 1, step: 0.05, value: 0.35 }),
  }),
};

const hierarchicalClustering: Step<hierarchy.Settings> = {
  id: "hierarchical-clustering",
  title: "Hierarchical clustering",
  summary: "A family tree of the rows, to cut at any height.",
  method:
    "Every row starts as its own cluster, and the two closest clusters merge, again and again. The dendrogram draws each merge at the height of its distance, and a cut across it gives clusters. The linkage says what closest means. Ward's merges the pair that adds least to the sum of squares; the others take the mean, the greatest or the least distance between two clusters' rows.",
  experiment:
    "With three clusters, Ward's linkage nearly finds the three species of penguin without being told of them. Single linkage chains neighbours together, and splits off stray birds.",
  controls: () => ({
    nClusters: slider("Clusters", { min: 2, max: 8, value: 3 }),
    linkage: select("Linkage", [
      { value: "ward", label: "Ward" },
      { value: "average", label: "Average" },
      { value: "complete", label: "Complete" },
      { value: "single", label: "Single" },
    ]),
  }),
};

const principalComponents: Step<components.Settings> = {
  id: "principal-components",
  title: "PCA feeding a classifier",
  summary: "Fewer columns that keep most of the variation.",
  method:
    "The first principal component is the direction along which the rows vary most. Each later one is the best at right angles to those before. Where columns are correlated, a few components hold nearly all the variance, and a classifier can work from those alone. PCA never sees the classes, though, so what it drops may be just what tells them apart.",
  experiment:
    "One component of the four already classifies most of the irises. Stop scaling, and petal length, which varies most in centimetres, takes over the first component.",
  controls: () => ({
    nComponents: slider("Components", { min: 1, max: 4, value: 2 }),
    scale: checkbox("Scale first", true),
  }),
};

const bandits: Step<bandit.Settings> = {
  id: "bandits",
  title: "Bandits",
  summary: "Learn which choice pays while you choose, and beat picking at random.",
  method:
    "Five advertisements have unknown click rates, and each visitor sees one. Choosing at random, as an A/B test does, keeps showing the losers. A bandit shifts toward the winner as it learns. Thompson sampling draws a plausible rate for each and shows the highest. UCB shows the one with the highest upper confidence bound. ε-greedy shows the best so far, but explores one time in ten. Regret is the clicks lost against always showing the best.",
  experiment:
    "Random choice piles up regret in a straight line, while a bandit's slows as it learns. Bring D's rate down near E's 0.12: the bandit takes longer to decide, but its mistakes cost less.",
  controls: () => ({
    policy: select("Policy", [
      { value: "thompson", label: "Thompson" },
      { value: "ucb", label: "UCB" },
      { value: "epsilonGreedy", label: "ε-greedy" },
    ]),
    rounds: ladder("Visitors", [200, 500, 1000, 2000, 5000, 10000, 20000], 5000),
    bestRate: slider("Click rate of D", { min: 0.13, max: 0.4, step: 0.01, value: 0.2 }),
    seed: slider("Seed", { min: 0, max: 20, value: 0 }),
  }),
};

export const withoutTarget: Chapter = {
  title: "Learning without a target",
  steps: [kMeans, hierarchicalClustering, principalComponents, bandits],
};
