import { select, slider } from "../../ui/controls.js";
import type { Chapter, Step } from "../step.js";
import type * as splitting from "../steps/splitting-and-scaling.js";

const splittingAndScaling: Step<splitting.Settings> = {
  id: "splitting-and-scaling",
  title: "Splitting and scaling",
  summary: "Hold rows back for an honest score, and put columns on one scale.",
  method:
    "A model can memorise the rows it was fitted on, so it is judged on test rows that it never saw. Many methods also measure distances between rows, and there a column in grams drowns one in millimetres. A scaler gives each column a mean of 0 and a deviation of 1 (standard), or a range from 0 to 1 (min-max). It too must learn from the training rows alone. Here, a penguin's species is guessed from the five most similar birds.",
  experiment:
    "Turn the scaler off: the regions become stripes, because only mass counts. Then change the seed, and see how much of a score is the luck of the split.",
  controls: () => ({
    scaler: select("Scaler", [
      { value: "standard", label: "Standard" },
      { value: "minMax", label: "Min-max" },
      { value: "none", label: "None" },
    ]),
    testSize: slider("Share held out", { min: 0.1, max: 0.9, step: 0.05, value: 0.3 }),
    seed: slider("Seed", { min: 0, max: 20, value: 0 }),
  }),
};

export const preparation: Chapter = { title: "Preparing data", steps: [splittingAndScaling] };
