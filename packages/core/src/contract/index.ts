import type { AnyLearner } from "../learner/types.js";
import {
  checksInput,
  checksOptions,
  handlesCategoriesAndGaps,
  ignoresContainer,
  keepsLabels,
  leavesDataAlone,
} from "./inputPromises.js";
import {
  honoursWeights,
  ignoresUnits,
  isReproducible,
  refusesWhatCannotFit,
  savesAndLoads,
  survivesDegenerateInput,
} from "./modelPromises.js";
import { type ContractOptions, Subject } from "./subject.js";

export type { ContractOptions };

export interface ContractCheck {
  readonly name: string;
  /** Throws if the promise is broken. */
  run(): void;
}

const PROMISES: Readonly<Record<string, (subject: Subject) => void>> = {
  "a bad or unknown option throws at once": checksOptions,
  "the same data and seed give the same model on any number of threads": isReproducible,
  "the caller's data is neither changed nor kept": leavesDataAlone,
  "neither the container nor the batch matters": ignoresContainer,
  "columns are matched by name, and bad input is refused with its place": checksInput,
  "categories and missing values need no encoding": handlesCategoriesAndGaps,
  "labels come back as they went in": keepsLabels,
  "shifting and rescaling change nothing": ignoresUnits,
  "weights work": honoursWeights,
  "degenerate input works or gives its cause": survivesDegenerateInput,
  "a saved model loads, and a damaged one does not": savesAndLoads,
  "a job that cannot fit in memory is refused": refusesWhatCannotFit,
};

/**
 * The twelve promises of every model, as checks for any test runner:
 *
 *     for (const { name, run } of contractChecks(learner, options)) test(name, run);
 */
export function contractChecks(learner: AnyLearner, options: ContractOptions): ContractCheck[] {
  const subject = new Subject(learner, options);
  return Object.entries(PROMISES).map(([name, check], place) => ({
    name: `${place + 1}. ${name}`,
    run: () => check(subject),
  }));
}
