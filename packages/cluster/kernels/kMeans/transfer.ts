// Hartigan's rule (1975). Moving a row of weight w moves both means, so it pays already when
//
//     W' / (W' + w) × |x − c'|²  <  W / (W − w) × |x − c|²,
//
// where W and W' are the weights of its own and the other cluster. That may hold although c is the nearer.
import { squaredSums } from "@ml/core/kernels/neighbors/distances";
import { squaredGap } from "../squaredGap";
import { Bounds } from "./partition";
import { Totals } from "./totals";

/** A transfer must gain more than rounding could. */
const MARGIN: f64 = 0.999999999;

function lightestWeight(job: Totals): f64 {
  let lightest: f64 = Infinity;
  for (let cluster = 0; cluster < job.partition.centers.count; cluster++) {
    if (job.memberCounts[cluster] > 0) lightest = min(lightest, job.weights[cluster]);
  }
  return lightest;
}

/** The cluster in which a row adds least to the sum of squares. */
function cheapestCluster(job: Totals, row: i32, lightest: f64): i32 {
  const partition = job.partition;
  const centers = partition.centers;
  const point = partition.rows.point(row);
  const weight = partition.rows.weights[row];
  const own = partition.labels[row];
  const squares = partition.squaresOf(0);
  let cheapest = own;
  let cost =
    (MARGIN * squaredGap(point, centers.point(own), centers.width)) / (1 - weight / job.weights[own]);
  const reach = <f32>sqrt(cost * (1 + weight / lightest));
  for (
    let groups = Bounds.groupsWithin(partition.lowersOf(row), centers.groupCount, reach);
    groups;
    groups &= groups - 1
  ) {
    const first = ctz(groups) * centers.groupSize;
    squaredSums(point, centers.block(ctz(groups)), centers.groupSize, centers.width, squares);
    for (let other = first; other < min(centers.count, first + centers.groupSize); other++) {
      const otherCost = squares[other - first] / (1 + weight / job.weights[other]);
      if (otherCost < cost && other !== own && job.memberCounts[other] > 0) {
        cost = otherCost;
        cheapest = other;
      }
    }
  }
  return cheapest;
}

/** One pass over the rows, with the means updated after every transfer. */
export function transferRows(job: Totals): void {
  const partition = job.partition;
  const lightest = lightestWeight(job);
  job.moveCount = 0;
  for (let row = 0; row < partition.rows.count; row++) {
    const own = partition.labels[row];
    if (partition.rows.weights[row] === 0 || job.memberCounts[own] < 2) continue;
    const cheapest = cheapestCluster(job, row, lightest);
    if (cheapest === own) continue;
    job.count(row, own, -1);
    job.count(row, cheapest, 1);
    job.moveToMean(own);
    job.moveToMean(cheapest);
    partition.labels[row] = cheapest;
    partition.forgetLowers(row);
    job.moveCount++;
  }
}
