// Many trees ask the same few questions of a row. If all are answered first, a node needs only four bytes,
// and a step is the same look-up whether it tests a number, a category or a missing value.
import { Records, Span } from "@ml/core/kernels/span";
import { Cuts } from "../binning/cuts";
import { codeOf } from "./nodes";

@unmanaged
export class AskingNode {
  /** The place of its answer, which is 1 to go right. A leaf's is always 0. */
  question: u16;
  /** How many nodes further on its left child is, which the right follows. A leaf has 0, and so leads back to itself. */
  toLeft: u16;

  @inline next(answers: Span<u8>): AskingNode {
    const distance = <i32>this.toLeft + <i32>answers[this.question];
    return changetype<AskingNode>(changetype<Span<u32>>(this).from(distance));
  }
}

/** The questions about one column. Its answers to any cell are a stretch of a table. */
@unmanaged
export class Questions {
  column: i32;
  first: i32;
  count: i32;
  /** Null for a category. Each cut has two questions: that which sends missing values left, and that which sends them right. */
  cuts: Cuts;
  /** For a category, the answers for each code in turn. For numbers, noes, with as many yeses before them. */
  table: Span<u8>;
  /** For numbers, no and yes in turn. */
  missingTable: Span<u8>;

  @inline answersTo(cell: f64): Span<u8> {
    if (!this.cuts) return this.table.from(codeOf(cell, 1) * this.count);
    const forNumber = this.table.from(-2 * this.cuts.rankOf(cell));
    return select<Span<u8>>(this.missingTable, forNumber, Number.isNaN(cell));
  }
}

/** Answers are copied in steps of this many, so they and their tables need as many to spare. */
export const ANSWERS_AT_ONCE: i32 = 64;

export function fillAnswers(
  columns: Records<Questions>,
  columnCount: i32,
  row: Span<f64>,
  answers: Span<u8>,
): void {
  for (let index = 0; index < columnCount; index++) {
    const questions = columns.at(index);
    let rest = questions.count;
    let from = questions.answersTo(row[questions.column]);
    let to = answers.from(questions.first);
    do {
      to.setVector(0, from.vector(0));
      to.setVector(16, from.vector(16));
      to.setVector(32, from.vector(32));
      to.setVector(48, from.vector(48));
      from = from.from(ANSWERS_AT_ONCE);
      to = to.from(ANSWERS_AT_ONCE);
      rest -= ANSWERS_AT_ONCE;
    } while (rest > 0);
  }
}
