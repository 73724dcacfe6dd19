import type { Label } from "@ml/core";
import { formatTable, formatValue, moments, printing } from "@ml/core/authoring";
import type { PredictionTask } from "@ml/validation";
import type { LearnerOptions } from "../families/family.js";
import type { TrainingPlan } from "../training/planTraining.js";
import { scoreConstant } from "../training/scoreHeldOut.js";
import { SCORING, type Tournament } from "./tournament.js";

/** A candidate's cross-validated means and deviations: log loss and accuracy, or RMSE and R². */
export interface LeaderboardRow {
  /** From 1. Null if it failed. */
  readonly rank: number | null;
  /** A family's name, or "baseline" for the best constant. */
  readonly model: string;
  /** Those that differ from the family's. */
  readonly options: LearnerOptions;
  readonly logLoss?: number | null;
  readonly logLossSd?: number | null;
  readonly accuracy?: number | null;
  readonly accuracySd?: number | null;
  readonly rmse?: number | null;
  readonly rmseSd?: number | null;
  readonly r2?: number | null;
  readonly r2Sd?: number | null;
  readonly seconds: number;
  readonly error?: string;
}

type Summary = Readonly<Record<string, number | null | undefined>>;

function scoreColumns(task: PredictionTask, mean: Summary, sd: Summary): Summary {
  return Object.fromEntries(
    SCORING[task].flatMap((metric) => [
      [metric, mean[metric] ?? null],
      [`${metric}Sd`, sd[metric] ?? null],
    ]),
  );
}

function baselineRow(y: TrainingPlan["y"], task: PredictionTask, folds: Tournament["folds"]) {
  const at = (rows: ArrayLike<number>): Label[] => Array.from(rows, (row) => y[row]);
  const byFold = folds.map(({ trainRows, testRows }) => scoreConstant(task, at(trainRows), at(testRows)));
  const [mean, sd]: Record<string, number>[] = [{}, {}];
  for (const metric of SCORING[task]) {
    const scores = Float64Array.from(byFold.flatMap((scoreOf) => scoreOf.get(metric) ?? []));
    if (scores.length < 2) continue;
    const spread = moments(scores);
    mean[metric] = spread.mean;
    sd[metric] = spread.deviation * Math.sqrt(scores.length / (scores.length - 1));
  }
  return { model: "baseline", options: {}, ...scoreColumns(task, mean, sd), seconds: 0 };
}

export function describeOptions(options: LearnerOptions): string {
  return Object.entries(options)
    .map(([name, value]) => `${name}=${formatValue(value)}`)
    .join(" ");
}

export function leaderboardOf(
  { standings, folds }: Tournament,
  y: TrainingPlan["y"],
  task: PredictionTask,
): LeaderboardRow[] {
  const rows: Omit<LeaderboardRow, "rank">[] = standings.map(({ contender, options, result }) => ({
    model: contender.family,
    options,
    ...scoreColumns(task, result.mean, result.sd),
    seconds: result.seconds,
    ...(result.error !== undefined && { error: result.error }),
  }));
  const lossOf = (row: (typeof rows)[number]) => row[SCORING[task][0]] ?? Number.MAX_VALUE;
  const ranked = [...rows, baselineRow(y, task, folds)]
    .sort((a, b) => lossOf(a) - lossOf(b))
    .map((row, place) => ({ rank: "error" in row ? null : place + 1, ...row }));
  return printing(ranked, () =>
    formatTable(ranked.map((row) => ({ ...row, options: describeOptions(row.options) }))),
  );
}
