// Walks trees without a branch on the data. A row goes two levels down many trees before it takes the
// next, so that the processor overlaps their cache misses, and a leaf leads back to itself.
import { Records, Span } from "@ml/core/kernels/span";
import { AskingNode, fillAnswers, Questions } from "./answers";
import { Batch, LANES, sumOfLanes } from "./batch";
import { Code, fillCodes, Node } from "./nodes";

export const GROUPS_ABREAST: i32 = 16;
/** Deeper groups are watched for an early finish; in shallower ones the check costs more than it saves. */
const UNWATCHED_DEPTH: i32 = 8;

/** What a step looks at: a `Node` and a row of numbers, or also the row's codes; or an `AskingNode` and the answers. */
const NUMBERS: i32 = 0;
const CODES: i32 = 1;
const ANSWERS: i32 = 2;

/** Up to eight trees that add to the same output. Spare lanes hold a leaf of value 0. */
@unmanaged
class TreeGroup {
  output: i32;
  depth: i32;
}

@unmanaged
class WalkJob {
  /** The address of each lane's root. */
  roots: Span<u32>;
  groups: Records<TreeGroup>;
  groupCount: i32;
  batch: Batch;
  /** For each thread, the address of the node that a row has reached in each lane abreast. */
  reached: Span<u32>;

  /** For `walkTrees`. Each thread has the codes of one task's rows. */
  isCategory: Span<u8>;
  hasCategories: bool;
  codes: Span<Code>;

  /** For `walkByAnswers`: the nodes, and a value for each. Each thread has `answerRoom` answers. */
  askingNodes: Span<u32>;
  values: Span<f64>;
  questions: Records<Questions>;
  testedCount: i32;
  answers: Span<u8>;
  answerRoom: i32;
}

class Abreast {
  /** `row` is the cells, or the answers. */
  @inline static below(by: i32, address: u32, row: Span<f64>, codes: Span<Code>): u32 {
    if (by === ANSWERS) return changetype<u32>(changetype<AskingNode>(address).next(row.as<u8>()));
    return changetype<u32>(changetype<Node>(address).next(row, codes, by === CODES));
  }

  /** Moves a group's eight lanes down two levels. */
  @inline static stride(by: i32, lanes: Span<u32>, row: Span<f64>, codes: Span<Code>): void {
    const a = Abreast.below(by, lanes[0], row, codes);
    const b = Abreast.below(by, lanes[1], row, codes);
    const c = Abreast.below(by, lanes[2], row, codes);
    const d = Abreast.below(by, lanes[3], row, codes);
    const e = Abreast.below(by, lanes[4], row, codes);
    const f = Abreast.below(by, lanes[5], row, codes);
    const g = Abreast.below(by, lanes[6], row, codes);
    const h = Abreast.below(by, lanes[7], row, codes);
    lanes[0] = Abreast.below(by, a, row, codes);
    lanes[1] = Abreast.below(by, b, row, codes);
    lanes[2] = Abreast.below(by, c, row, codes);
    lanes[3] = Abreast.below(by, d, row, codes);
    lanes[4] = Abreast.below(by, e, row, codes);
    lanes[5] = Abreast.below(by, f, row, codes);
    lanes[6] = Abreast.below(by, g, row, codes);
    lanes[7] = Abreast.below(by, h, row, codes);
  }

  /** 0 only for a leaf. */
  @inline static toLeft(by: i32, address: u32): u32 {
    if (by === ANSWERS) return changetype<AskingNode>(address).toLeft;
    return changetype<u32>(changetype<Node>(address).left) - address;
  }

  @inline static areLeaves(by: i32, lanes: Span<u32>): i32 {
    let distances: u32 = 0;
    for (let lane = 0; lane < LANES; lane += 2)
      distances |= Abreast.toLeft(by, lanes[lane]) | Abreast.toLeft(by, lanes[lane + 1]);
    return i32(distances === 0);
  }

  /** Takes a row from the nodes in `reached` to its leaves. */
  @inline static walk(
    by: i32,
    groups: Records<TreeGroup>,
    groupCount: i32,
    reached: Span<u32>,
    row: Span<f64>,
    codes: Span<Code>,
  ): void {
    // A bit for each group that has further to go.
    let moving = (1 << groupCount) - 1;
    for (let level = 2; moving !== 0; level += 2) {
      for (let rest = moving; rest !== 0; rest &= rest - 1) {
        const group = ctz(rest);
        const lanes = reached.from(group * LANES);
        Abreast.stride(by, lanes, row, codes);
        let isDone = i32(level >= groups.at(group).depth);
        if (level >= UNWATCHED_DEPTH) isDone |= Abreast.areLeaves(by, lanes);
        moving ^= isDone << group;
      }
    }
  }

  @inline static valueAt(by: i32, job: WalkJob, address: u32): f64 {
    if (by !== ANSWERS) return changetype<Node>(address).value;
    return job.values[job.askingNodes.distanceTo(changetype<Span<u32>>(address))];
  }

  /** Adds to a row's sums the leaves that it reaches in the groups abreast from `first` on. */
  @inline static add(
    by: i32,
    job: WalkJob,
    first: i32,
    reached: Span<u32>,
    row: Span<f64>,
    codes: Span<Code>,
    sums: Span<f64>,
  ): void {
    const groups = job.groups.from(first);
    const count = min(GROUPS_ABREAST, job.groupCount - first);
    reached.copyFrom(job.roots.from(first * LANES), count * LANES);
    Abreast.walk(by, groups, count, reached, row, codes);
    for (let group = 0; group < count; group++) {
      const leaves = reached.from(group * LANES);
      sums[groups.at(group).output] += sumOfLanes(
        Abreast.valueAt(by, job, leaves[0]),
        Abreast.valueAt(by, job, leaves[1]),
        Abreast.valueAt(by, job, leaves[2]),
        Abreast.valueAt(by, job, leaves[3]),
        Abreast.valueAt(by, job, leaves[4]),
        Abreast.valueAt(by, job, leaves[5]),
        Abreast.valueAt(by, job, leaves[6]),
        Abreast.valueAt(by, job, leaves[7]),
      );
    }
  }
}

// Each gets its own copy of the walk, with the choice of step compiled out.
function addByNumbers(job: WalkJob, first: i32, reached: Span<u32>, row: Span<f64>, sums: Span<f64>): void {
  Abreast.add(NUMBERS, job, first, reached, row, job.codes, sums);
}

function addByCodes(
  job: WalkJob,
  first: i32,
  reached: Span<u32>,
  row: Span<f64>,
  codes: Span<Code>,
  sums: Span<f64>,
): void {
  Abreast.add(CODES, job, first, reached, row, codes, sums);
}

function addByAnswers(
  job: WalkJob,
  first: i32,
  reached: Span<u32>,
  answers: Span<u8>,
  sums: Span<f64>,
): void {
  Abreast.add(ANSWERS, job, first, reached, answers.as<f64>(), job.codes, sums);
}

/** A task sums the trees for some of the batch's rows. If all their cells are numbers, a shorter test will do. */
export function walkTrees(job: WalkJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const width = batch.columnCount;
  const rows = batch.rowsOf(task);
  const rowCount = batch.rowCountOf(task);
  const codes = job.codes.from(thread * batch.rowsPerTask * width);
  const reached = job.reached.from(thread * GROUPS_ABREAST * LANES);
  const sums = batch.clearedSumsOf(task);
  const hasCodes = batch.hasMissing(task) || job.hasCategories;
  if (hasCodes) fillCodes(job.isCategory, width, rows, rowCount, codes);
  for (let first = 0; first < job.groupCount; first += GROUPS_ABREAST) {
    for (let row = 0; row < rowCount; row++) {
      const own = sums.from(row * batch.outputCount);
      if (hasCodes) addByCodes(job, first, reached, rows.from(row * width), codes.from(row * width), own);
      else addByNumbers(job, first, reached, rows.from(row * width), own);
    }
  }
}

/** The same, by way of each row's answers. */
export function walkByAnswers(job: WalkJob, task: i32, thread: i32): void {
  const batch = job.batch;
  const reached = job.reached.from(thread * GROUPS_ABREAST * LANES);
  const answers = job.answers.from(thread * job.answerRoom);
  const sums = batch.clearedSumsOf(task);
  // This looks for infinity too.
  batch.hasMissing(task);
  for (let row = 0; row < batch.rowCountOf(task); row++) {
    const cells = batch.rowsOf(task).from(row * batch.columnCount);
    fillAnswers(job.questions, job.testedCount, cells, answers);
    for (let first = 0; first < job.groupCount; first += GROUPS_ABREAST)
      addByAnswers(job, first, reached, answers, sums.from(row * batch.outputCount));
  }
}
