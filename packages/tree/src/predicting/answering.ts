// Prepares boosted trees for the walk that first answers all their questions: the way for few rows and many trees.
import { type Arena, roundUp, type Span, sum as total } from "@ml/core/authoring";
import { uploadCuts } from "../binning/uploadCuts.js";
import { endOfTree, FIRST_LEVEL_CODE, LEAF, type Trees } from "../format/trees.js";
import {
  ANSWERS_AT_ONCE,
  GROUPS_ABREAST,
  LANES,
  Questions,
  WalkJob,
  walkByAnswers,
} from "../generated/walk.js";
import type { Tested } from "./testedColumns.js";
import { type Method, type TreeSum, treesByLane, usualDepth } from "./treeSum.js";
import { uploadGroups } from "./walker.js";

/** A node is two 16-bit numbers. Its children are no further on than the trees abreast have leaves. */
const MAX_QUESTIONS = 2 ** 16;
const MAX_LEAVES_ABREAST = 2 ** 16;
const MAX_TABLE_BYTES = 2 ** 22;

/** Numbers have two questions for each cut, and for infinity. A category has one for each split. */
const questionCountOf = ({ cuts, splitCount }: Tested) => (cuts ? 2 * (cuts.length + 1) : splitCount);

const codeCountOf = ({ schema }: TreeSum, column: number) =>
  FIRST_LEVEL_CODE + schema.columns[column].levels.length;

interface AskedColumn {
  readonly first: number;
  readonly count: number;
  readonly cuts: Float64Array | undefined;
  readonly table: Span<Uint8Array>;
  /** For a category, how many of its splits have been given their questions. */
  taken: number;
}

function uploadQuestions(arena: Arena, sum: TreeSum, tested: readonly Tested[]) {
  const questions = arena.records(Questions, tested.length);
  const allCuts = uploadCuts(
    arena,
    tested.map(({ cuts }) => cuts ?? []),
  );
  const longest = tested.reduce((most, one) => Math.max(most, one.cuts ? questionCountOf(one) : 0), 0);
  const yesesThenNoes = arena.allocate(Uint8Array, 2 * longest + ANSWERS_AT_ONCE);
  const missingTable = arena.allocate(Uint8Array, longest + ANSWERS_AT_ONCE);
  yesesThenNoes.view.fill(1, 0, longest);
  for (let place = 1; place < longest; place += 2) missingTable.view[place] = 1;

  const asked = new Map<number, AskedColumn>();
  // Question 0 is the leaves'. Aligned answers are quicker to write.
  let first = 16;
  for (const [place, { column, cuts }] of tested.entries()) {
    const count = questionCountOf(tested[place]);
    const table = cuts
      ? yesesThenNoes.from(longest)
      : arena.allocate(Uint8Array, codeCountOf(sum, column) * count + ANSWERS_AT_ONCE);
    const forNumbers = cuts && { cuts: allCuts.at(place), missingTable };
    Object.assign(questions.at(place), { column, first, count, table }, forNumbers);
    asked.set(column, { first, count, cuts, table, taken: 0 });
    first += roundUp(count, 16);
  }
  return { questions, asked, answerRoom: roundUp(first + ANSWERS_AT_ONCE, 64) };
}

function countBelow(cuts: Float64Array, value: number): number {
  let low = 0;
  for (let high = cuts.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (cuts[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The place of a split's question among its column's. For a category, it also enters the answers in the table. */
function placeQuestion(sum: TreeSum, node: number, asked: AskedColumn): number {
  const { column, threshold, missingGoesRight, codeSets } = sum.trees;
  if (asked.cuts) return 2 * countBelow(asked.cuts, threshold[node]) + missingGoesRight[node];
  const table = asked.table.view;
  for (let code = codeCountOf(sum, column[node]) - 1; code >= 0; code--) {
    table[code * asked.count + asked.taken] = (codeSets[threshold[node] + (code >>> 5)] >>> code) & 1;
  }
  return asked.taken++;
}

/** Lists the trees that are walked abreast level by level, so that a row reads memory from front to back. */
function uploadNodes(arena: Arena, sum: TreeSum, asked: ReadonlyMap<number, AskedColumn>) {
  const { roots, column, left, value } = sum.trees;
  const values = arena.allocate(Float64Array, column.length + 1);
  const askingNodes = arena.allocate(Uint32Array, column.length + 1);
  const [nodeView, valueView] = [askingNodes.view, values.view];
  const lanes = treesByLane(sum);
  const abreast = GROUPS_ABREAST * LANES;
  const rootPlaces = new Int32Array(roots.length);
  const order = new Int32Array(column.length);
  for (let first = 0, place = 0, end = 0; first < lanes.length; first += abreast) {
    for (const tree of lanes.subarray(first, first + abreast).filter((tree) => tree >= 0)) {
      rootPlaces[tree] = end;
      order[end++] = roots[tree];
    }
    for (; place < end; place++) {
      const node = order[place];
      valueView[place] = value[node];
      if (column[node] === LEAF) continue;
      const own = asked.get(column[node]) as AskedColumn;
      nodeView[place] = (own.first + placeQuestion(sum, node, own)) | ((end - place) << 16);
      order[end++] = left[node];
      order[end++] = left[node] + 1;
    }
  }
  const addressOf = (tree: number) => askingNodes.from(rootPlaces[tree] ?? column.length).address;
  return { askingNodes, values, ...uploadGroups(arena, sum, addressOf) };
}

function upload(arena: Arena, sum: TreeSum, tested: readonly Tested[]): ReturnType<Method["upload"]> {
  const { questions, asked, answerRoom } = uploadQuestions(arena, sum, tested);
  const fields = { questions, testedCount: tested.length, answerRoom, ...uploadNodes(arena, sum, asked) };
  return (batch, threadCount) => {
    const answers = arena.allocate(Uint8Array, threadCount * answerRoom);
    const reached = arena.allocate(Uint32Array, threadCount * GROUPS_ABREAST * LANES);
    return arena.struct(WalkJob, { ...fields, batch, answers, reached });
  };
}

const leafCountOf = (trees: Trees, tree: number) => (endOfTree(trees, tree) - trees.roots[tree] + 1) / 2;

const hasSmallTrees = (trees: Trees) =>
  trees.roots.every((_, tree) => GROUPS_ABREAST * LANES * leafCountOf(trees, tree) < MAX_LEAVES_ABREAST);

/** Undefined if the trees are too large for it, or ask too much. */
export function answeringOf(sum: TreeSum, tested: readonly Tested[]): Method | undefined {
  const { trees, schema } = sum;
  const questionCount = total(Float64Array.from(tested, questionCountOf));
  const tableBytes = total(
    Float64Array.from(tested, ({ cuts, column, splitCount }) =>
      cuts ? 0 : splitCount * codeCountOf(sum, column),
    ),
  );
  if (
    questionCount + 16 * (tested.length + 1) > MAX_QUESTIONS ||
    tableBytes > MAX_TABLE_BYTES ||
    !hasSmallTrees(trees)
  )
    return undefined;
  const answering = schema.columns.length / 4 + 10 * tested.length + questionCount / 30;
  return {
    kernel: walkByAnswers,
    nanoseconds: answering + 1.2 * trees.roots.length * (usualDepth(trees) + 1),
    minTaskRows: 1,
    maxTaskRows: 128,
    upload: (arena) => upload(arena, sum, tested),
  };
}
