// The models that have some of a full model's terms. All are fitted on the full model's rows, so that they compare.
import { describeValue, suggestName } from "@ml/core/authoring";
import { createDesign, writeFormula } from "../formula/design.js";
import { layOutColumns, termLabel } from "../formula/layout.js";
import { ModelMatrix } from "../formula/modelMatrix.js";
import { contains, type Term, withoutUnused } from "../formula/terms.js";
import { droppableTerms } from "./anova.js";
import { fitModel, type Problem } from "./fit.js";
import type { FittedModel } from "./fittedModel.js";
import { likelihoodOf } from "./likelihood.js";
import { type FitColumns, type Submodel, submodelsOf } from "./submodels.js";
import { criterion } from "./summary.js";

export interface Candidate extends Submodel {
  readonly terms: readonly Term[];
}

export interface Move {
  readonly action: "drop" | "add";
  readonly term: Term;
  readonly result: Candidate;
}

export class TermSearch {
  readonly full: FittedModel;
  /** The terms that may not be dropped, with those that they contain. */
  readonly kept: readonly Term[];
  readonly #fitColumns: FitColumns;
  readonly #likelihood: (deviance: number) => number;

  constructor(
    owner: string,
    private readonly problem: Problem,
    private readonly options: { readonly keep: readonly string[]; readonly maxIter: number },
  ) {
    const { terms } = problem.design;
    const labels = terms.map((term) => this.labelOf(term));
    const named = options.keep.map((label) => {
      if (labels.includes(label)) return terms[labels.indexOf(label)];
      throw new Error(
        `${owner}: keep names ${describeValue(label)}, which is not a term. ${suggestName(label, labels, "terms")}`,
      );
    });
    this.kept = terms.filter((term) => named.some((outer) => contains(outer, term)));
    this.full = fitModel(problem, options);
    this.#fitColumns = submodelsOf(this.full, owner);
    this.#likelihood = likelihoodOf(problem.sample);
  }

  labelOf(term: Term): string {
    return termLabel(term, this.problem.design.variables);
  }

  formulaOf({ terms }: Candidate): string {
    return writeFormula({ ...this.problem.design, terms });
  }

  criterionOf({ deviance, rank }: Candidate, penalty: number): number {
    return criterion(this.full, this.#likelihood(deviance), rank, penalty);
  }

  candidate(terms: readonly Term[]): Candidate {
    return { terms, ...this.#fitColumns(layOutColumns({ ...this.problem.design, terms })) };
  }

  /** A term can go once no interaction contains it. */
  drops({ terms }: Candidate): Move[] {
    return droppableTerms(terms)
      .filter((term) => !this.kept.includes(term))
      .map((term) => ({
        action: "drop",
        term,
        result: this.candidate(terms.filter((other) => other !== term)),
      }));
  }

  /** A term can come once those that it contains are there. */
  additions({ terms }: Candidate): Move[] {
    const all = this.problem.design.terms;
    const absent = all.filter((term) => !terms.includes(term));
    return absent
      .filter((term) => !absent.some((other) => other !== term && contains(term, other)))
      .map((term) => ({
        action: "add",
        term,
        result: this.candidate(all.filter((other) => other === term || terms.includes(other))),
      }));
  }

  /** The chosen model in full. It needs only the columns of its own terms. */
  finish(chosen: Candidate): FittedModel {
    const { design: whole, sample } = this.problem;
    const design = createDesign({ ...whole, ...withoutUnused(whole.variables, chosen.terms) });
    const values = withoutUnused(sample.matrix.values, chosen.terms).variables;
    const matrix = new ModelMatrix(sample.y.length, design.columns, values);
    return fitModel(
      { ...this.problem, formula: writeFormula(design), design, sample: { ...sample, matrix } },
      this.options,
    );
  }
}
