import { select, slider } from "../../ui/controls.js";
import type { Chapter, Step } from "../step.js";
import type * as validation from "../steps/cross-validation.js";
import type * as grid from "../steps/grid-search.js";

const crossValidation: Step<validation.Settings> = {
  id: "cross-validation",
  title: "Cross-validation",
  summary: "Test on every row in turn, and see how much the score varies.",
  method:
    "One split gives one score, which may be lucky. Cross-validation deals the rows into folds, and holds out each fold in turn while a fresh model is fitted on the rest. Every row is tested once, and the mean over the folds is a steadier score. Repeats deal the rows again. Here, the models tell a penguin's sex from its species and size.",
  experiment:
    "The tree is perfect on its training rows, and the worst of the three on held-out ones. With more folds each is smaller, so their scores scatter, but the mean hardly moves.",
  controls: () => ({
    learner: select("Model", [
      { value: "tree", label: "Tree" },
      { value: "neighbours", label: "Neighbours" },
      { value: "logistic", label: "Logistic" },
    ]),
    folds: slider("Folds", { min: 2, max: 20, value: 10 }),
    repeats: slider("Repeats", { min: 1, max: 5, value: 1 }),
  }),
};

const gridSearch: Step<grid.Settings> = {
  id: "grid-search",
  title: "Grid search",
  summary: "Let cross-validation choose a model's options.",
  method:
    "A fit cannot learn options such as an SVC's C and gamma, because the most flexible values always suit the training rows best. A grid search cross-validates every combination on the same folds, and fits the winner again on all the training rows. The winner's score flatters it, since it was picked for that score, so keep test rows out of the search.",
  experiment:
    "Make the grid finer. The good values form a broad ridge, along which a larger C makes up for a smaller gamma, so a coarse grid does nearly as well.",
  controls: () => ({
    size: slider("Grid size", { min: 3, max: 9, step: 2, value: 5 }),
    folds: slider("Folds", { min: 2, max: 10, value: 5 }),
    noise: slider("Noise", { min: 0.1, max: 0.5, step: 0.05, value: 0.3 }),
  }),
};

export const evaluation: Chapter = { title: "Choosing a model", steps: [crossValidation, gridSearch] };
