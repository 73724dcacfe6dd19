// The rewards that a simulation pays: those of a table, or draws from given rates.
import { type Features, type Random, seededRandom, toMatrix } from "@ml/core";
import {
  countOf,
  describeValue,
  isPlainObject,
  listValues,
  option,
  type Rules,
  sum,
} from "@ml/core/authoring";
import type { ArmName } from "../state/arm.js";
import type { Context } from "../state/context.js";

export interface ScenarioOptions {
  /** What every arm would pay in every round: a row for each round, and a column for each arm. */
  readonly rewards: Features | null;
  /** Or each arm's probability of paying 1, in the arms' order or by name. */
  readonly rates: readonly number[] | Readonly<Record<string, number>> | null;
  /** Needed with `rates`. With `rewards`, the default is every row. */
  readonly rounds: number | null;
  /** One for each round, for `linUcb`. */
  readonly contexts: readonly Context[] | null;
  /** How many further selections are made before a reward arrives. Default 0. */
  readonly delay: number;
  /** For the draws from `rates`. Default 0. */
  readonly seed: number;
}

export interface Scenario {
  readonly rounds: number;
  /** What an arm, by its place, pays in a round. */
  draw(round: number, place: number): number;
  /** What it pays on average. For a table, the same. */
  expected(round: number, place: number): number;
}

function isRates(rates: unknown): boolean {
  const isRate = (rate: unknown) => typeof rate === "number" && rate >= 0 && rate <= 1;
  return Array.isArray(rates)
    ? [...rates].every(isRate)
    : isPlainObject(rates) && Object.values(rates).every(isRate);
}

/** The rules of the options other than the data. */
export const scenarioRules = (): Rules<Omit<ScenarioOptions, "rewards" | "contexts">> => ({
  rates: option.or(null, option.custom([], "a list or a record of probabilities", isRates)),
  rounds: option.or(null, option.integer(1, { min: 1 })),
  delay: option.integer(0, { min: 0 }),
  seed: option.seed(),
});

/** Each arm's column: by name where the columns have names and the arms are not merely counted. */
function columnsOf(arms: readonly ArmName[], names: readonly string[] | null, width: number): number[] {
  const byName = arms.map((arm) => names?.indexOf(String(arm)) ?? -1);
  const absent = arms.filter((_, place) => byName[place] < 0);
  if (absent.length === 0) return byName;
  if (names && arms.some((arm, place) => arm !== place)) {
    throw new RangeError(`There are no rewards for ${listValues(absent)}, only for ${listValues(names)}.`);
  }
  if (width === arms.length) return arms.map((_, place) => place);
  throw new RangeError(`The bandit has ${countOf(arms.length, "arm")}, but there are rewards for ${width}.`);
}

function tableScenario(rewards: Features, arms: readonly ArmName[], given: number | null): Scenario {
  const { data, schema, rowCount, columnCount } = toMatrix(rewards);
  const names = schema.columns.map(({ name }) => name);
  const columns = columnsOf(arms, schema.named ? names : null, columnCount);
  const rounds = given ?? rowCount;
  if (rounds > rowCount)
    throw new RangeError(`rounds is ${rounds}, but rewards has ${countOf(rowCount, "row")}.`);
  for (const column of columns) {
    const where = `column ${describeValue(schema.named ? names[column] : column)}`;
    if (schema.columns[column].type !== "number")
      throw new TypeError(`The rewards in ${where} are not numbers.`);
    for (let row = 0; row < rounds; row++) {
      if (Number.isNaN(data[row * columnCount + column]))
        throw new RangeError(`Row ${row}, ${where}: the reward is missing.`);
    }
  }
  const reward = (round: number, place: number) => data[round * columnCount + columns[place]];
  return { rounds, draw: reward, expected: reward };
}

/** A stream apart from that of a bandit with the same seed, whose choices would otherwise foretell the rewards. */
function rewardStream(seed: number): Random {
  return seededRandom(seededRandom(seed).integer(2 ** 32));
}

export function openScenario(options: ScenarioOptions, arms: readonly ArmName[]): Scenario {
  const { rewards, rates, rounds, seed } = options;
  if (rewards && !rates) return tableScenario(rewards, arms, rounds);
  if (rewards || !rates || !rounds)
    throw new TypeError("A simulation takes either rewards, or rates and rounds.");
  const values: number[] = Object.values(rates);
  const columns = columnsOf(arms, Array.isArray(rates) ? null : Object.keys(rates), values.length);
  const random = rewardStream(seed);
  const expected = (_round: number, place: number) => values[columns[place]];
  return { rounds, expected, draw: (round, place) => Number(random.uniform() < expected(round, place)) };
}

/** The arm that pays most over all rounds, what it pays, and what an even split of the rounds would. */
export function yardsticks({ rounds, expected }: Scenario, armCount: number) {
  const totals = new Float64Array(armCount);
  for (let round = 0; round < rounds; round++) {
    for (let place = 0; place < armCount; place++) totals[place] += expected(round, place);
  }
  const best = totals.reduce((leader, total, place) => (total > totals[leader] ? place : leader), 0);
  return { best, bestArmReward: totals[best], evenSplitReward: sum(totals) / armCount };
}
