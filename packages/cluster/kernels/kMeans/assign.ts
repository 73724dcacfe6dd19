// Gives each row its nearest centre, through filters of rising cost. Each filter runs over all the rows of
// a task, and lists those that pass without a branch: which of them will is unpredictable.
import { Span } from "@ml/core/kernels/span";
import { PANEL_CENTERS } from "./centers";
import { Bounds, NO_LABEL, Partition } from "./partition";
import { ROUND_DOWN, ROUND_UP, resolveRow } from "./resolve";
import { paddedWidth, slackOf, TASK_ROWS, UNDERFLOW } from "./rows";
import { fillTile, TILE_ROWS } from "./tile";

/** Allows for the centres' moves, and lists the rows whose bounds then overlap. */
function loosenBounds(job: Partition, first: i32, end: i32, suspects: Span<i32>): i32 {
  const labels = job.labels;
  const uppers = job.uppers;
  const drifts = job.centers.drifts;
  const groupDrifts = job.centers.groupDrifts;
  const groupCount = job.centers.groupCount;
  const allGroups = -1 >>> (32 - groupCount);
  const roundDown = f32x4.splat(ROUND_DOWN);
  let lowers = job.lowersOf(first);
  let count = 0;
  let row = first;
  do {
    const upper = (uppers[row] + drifts[labels[row]]) * ROUND_UP;
    uppers[row] = upper;
    let beyond = 0;
    let group = 0;
    do {
      const loosened = f32x4.mul(f32x4.sub(lowers.vector(0), groupDrifts.vector(group)), roundDown);
      lowers.setVector(0, loosened);
      beyond |= i32x4.bitmask(f32x4.gt(loosened, f32x4.splat(upper))) << group;
      lowers = lowers.from(4);
      group += 4;
    } while (group < groupCount);
    suspects[count] = row;
    count += i32((~beyond & allGroups) !== 0);
  } while (++row < end);
  return count;
}

/** The same for a single group, where a vector holds four rows. It may write three bounds too many. */
function loosenOneGroup(job: Partition, first: i32, end: i32, suspects: Span<i32>): i32 {
  const labels = job.labels;
  const uppers = job.uppers;
  const lowers = job.lowers;
  const drifts = job.centers.drifts;
  const groupDrift = f32x4.splat(job.centers.groupDrifts[0]);
  const roundUp = f32x4.splat(ROUND_UP);
  const roundDown = f32x4.splat(ROUND_DOWN);
  const last = end - 1;
  let count = 0;
  let row = first;
  do {
    const ownDrifts = f32x4(
      drifts[labels[row]],
      drifts[labels[min(row + 1, last)]],
      drifts[labels[min(row + 2, last)]],
      drifts[labels[min(row + 3, last)]],
    );
    const upper = f32x4.mul(f32x4.add(uppers.vector(row), ownDrifts), roundUp);
    const lower = f32x4.mul(f32x4.sub(lowers.vector(row), groupDrift), roundDown);
    uppers.setVector(row, upper);
    lowers.setVector(row, lower);
    const overlaps = ~i32x4.bitmask(f32x4.gt(lower, upper));
    suspects[count] = row;
    suspects[count + (overlaps & 1)] = row + 1;
    suspects[count + popcnt(overlaps & 3)] = row + 2;
    suspects[count + popcnt(overlaps & 7)] = row + 3;
    count += popcnt(overlaps & 15);
    row += 4;
  } while (row < end);
  while (count > 0 && suspects[count - 1] > last) count--;
  return count;
}

/** Measures each suspect's distance to its own centre in 32 bits. */
function tightenUppers(job: Partition, suspects: Span<i32>, count: i32): void {
  const points = job.rows.singles;
  const centers = job.centers.singles;
  const labels = job.labels;
  const uppers = job.uppers;
  const floors = job.rows.floors;
  const width = paddedWidth(job.rows.width);
  const slack = slackOf(job.rows.width) * 2;
  for (let place = 0; place < count; place++) {
    const row = suspects[place];
    let point = points.from(row * width);
    let center = centers.from(labels[row] * width);
    const end = point.from(width);
    let squares = f32x4.splat(0);
    do {
      const gaps = f32x4.sub(point.vector(0), center.vector(0));
      squares = f32x4.add(squares, f32x4.mul(gaps, gaps));
      point = point.from(4);
      center = center.from(4);
    } while (point !== end);
    squares = f32x4.add(squares, i64x2.shuffle(squares, squares, 1, 0));
    const square = f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1);
    const upper = f32x4.sqrt(f32x4.splat(square + slack * (square + abs(floors[row])) + UNDERFLOW));
    uppers[row] = f32x4.extract_lane(upper, 0);
  }
}

/** Keeps the suspects that have groups in question, with the set of those groups, and gives their number. */
function keepDoubtful(job: Partition, suspects: Span<i32>, count: i32, groupSets: Span<i32>): i32 {
  const uppers = job.uppers;
  const lowers = job.lowers;
  const groupCount = job.centers.groupCount;
  const stride = job.lowersPerRow;
  let kept = 0;
  for (let place = 0; place < count; place++) {
    const row = suspects[place];
    const groups = Bounds.groupsWithin(lowers.from(row * stride), groupCount, uppers[row]);
    suspects[kept] = row;
    groupSets[kept] = groups;
    kept += i32(groups !== 0);
  }
  return kept;
}

/** Lowers `least` to a row's entries in a tile, other than that in the lane of its own centre. */
function lowerBy(least: v128, entries: Span<f32>, ownLane: i32): v128 {
  const own = i32x4.splat(ownLane);
  // All bits set is a NaN, which `pmin` passes over.
  const low = v128.or(entries.vector(0), i32x4.eq(own, i32x4(0, 1, 2, 3)));
  const high = v128.or(entries.vector(4), i32x4.eq(own, i32x4(4, 5, 6, 7)));
  return f32x4.pmin(f32x4.pmin(least, low), high);
}

/** The lesser of each two neighbouring lanes of `a`, then of `b`. */
function foldPairs(a: v128, b: v128): v128 {
  return f32x4.pmin(f32x4.shuffle(a, b, 0, 2, 4, 6), f32x4.shuffle(a, b, 1, 3, 5, 7));
}

/** Computes a group's lower bound anew for four rows. */
function boundGroup(job: Partition, group: i32, four: Span<i32>, tile: Span<f32>): void {
  const rows = job.rows;
  const centers = job.centers;
  let least0 = f32x4.splat(Infinity);
  let least1 = least0;
  let least2 = least0;
  let least3 = least0;
  let first = group * centers.groupSize;
  const end = min(centers.count, first + centers.groupSize);
  do {
    fillTile(
      rows.single(four[0]),
      rows.single(four[1]),
      rows.single(four[2]),
      rows.single(four[3]),
      centers.panel(first),
      rows.width,
      tile,
    );
    least0 = lowerBy(least0, tile, job.labels[four[0]] - first);
    least1 = lowerBy(least1, tile.from(PANEL_CENTERS), job.labels[four[1]] - first);
    least2 = lowerBy(least2, tile.from(2 * PANEL_CENTERS), job.labels[four[2]] - first);
    least3 = lowerBy(least3, tile.from(3 * PANEL_CENTERS), job.labels[four[3]] - first);
    first += PANEL_CENTERS;
  } while (first < end);

  const floors = f32x4(
    rows.floors[four[0]],
    rows.floors[four[1]],
    rows.floors[four[2]],
    rows.floors[four[3]],
  );
  const squares = f32x4.add(floors, foldPairs(foldPairs(least0, least1), foldPairs(least2, least3)));
  const bounds = f32x4.sqrt(f32x4.pmax(f32x4.splat(0), squares));
  job.lowersOf(four[0])[group] = f32x4.extract_lane(bounds, 0);
  job.lowersOf(four[1])[group] = f32x4.extract_lane(bounds, 1);
  job.lowersOf(four[2])[group] = f32x4.extract_lane(bounds, 2);
  job.lowersOf(four[3])[group] = f32x4.extract_lane(bounds, 3);
}

/** Lists the suspects that have a group in question, and gives their number. It tests 32 at a time. */
function listForGroup(
  group: i32,
  suspects: Span<i32>,
  count: i32,
  groupSets: Span<i32>,
  listed: Span<i32>,
): i32 {
  let length = 0;
  for (let first = 0; first < count; first += 32) {
    let bits = 0;
    let place = 0;
    do {
      bits |= i32x4.bitmask(i32x4.shl(groupSets.vector(first + place), 31 - group)) << place;
      place += 4;
    } while (place < 32);
    if (count - first < 32) bits &= (1 << (count - first)) - 1;
    for (; bits; bits &= bits - 1) {
      listed[length] = suspects[first + ctz(bits)];
      length++;
    }
  }
  return length;
}

/** Computes anew, in 32 bits, each lower bound that is in question. */
function tightenLowers(
  job: Partition,
  suspects: Span<i32>,
  count: i32,
  groupSets: Span<i32>,
  tile: Span<f32>,
): void {
  const listed = groupSets.from(TASK_ROWS);
  for (let group = 0; group < job.centers.groupCount; group++) {
    const length = listForGroup(group, suspects, count, groupSets, listed);
    // The first row stands in for those that the last tile lacks.
    listed.setVector(length, i32x4.splat(listed[0]));
    for (let place = 0; place < length; place += TILE_ROWS) boundGroup(job, group, listed.from(place), tile);
  }
}

function forgetRows(job: Partition, first: i32, end: i32, suspects: Span<i32>): void {
  for (let row = first; row < end; row++) {
    job.labels[row] = NO_LABEL;
    job.uppers[row] = Infinity;
    suspects[row - first] = row;
  }
}

function assignTask(job: Partition, task: i32, thread: i32): void {
  const first = task * TASK_ROWS;
  const end = job.rows.endOf(task);
  const suspects = job.listsOf(thread);
  const groupSets = suspects.from(TASK_ROWS);
  let count = end - first;
  if (job.isFresh) {
    forgetRows(job, first, end, suspects);
  } else {
    count =
      job.lowersPerRow === 1
        ? loosenOneGroup(job, first, end, suspects)
        : loosenBounds(job, first, end, suspects);
    tightenUppers(job, suspects, count);
  }
  count = keepDoubtful(job, suspects, count, groupSets);
  tightenLowers(job, suspects, count, groupSets, job.tileOf(thread));
  count = keepDoubtful(job, suspects, count, groupSets);

  let moveCount = 0;
  for (let place = 0; place < count; place++) {
    const row = suspects[place];
    const former = job.labels[row];
    const label = resolveRow(job, row, job.squaresOf(thread));
    job.labels[row] = label;
    job.movedRows[first + moveCount] = row;
    job.formerLabels[first + moveCount] = former;
    moveCount += i32(label !== former);
  }
  job.moveCounts[task] = moveCount;
}

/** Most rows cost only a glance, so a thread takes a run of tasks: the processor then fetches their bounds ahead. */
export function assignRows(job: Partition, run: i32, thread: i32): void {
  const end = min(job.rows.count, (run + 1) * job.tasksPerRun * TASK_ROWS);
  for (let task = run * job.tasksPerRun; task * TASK_ROWS < end; task++) assignTask(job, task, thread);
}
