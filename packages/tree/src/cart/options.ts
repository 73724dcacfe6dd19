import { type ClassWeight, classWeightRule, option, type Rules } from "@ml/core/authoring";

/** How a tree with exact splits may grow. Forests take the same options. */
export interface TreeOptions {
  /** Default null: no limit. */
  maxDepth: number | null;
  /** A node with fewer rows is not split. Default 2. */
  minSamplesSplit: number;
  /** Default 1. */
  minSamplesLeaf: number;
  /** With a limit, the best splits are made first. Default null. */
  maxLeafNodes: number | null;
  /** The columns that each node draws to choose from: a share up to 1, a count from 2, "sqrt", "log2", or null for all. */
  maxFeatures: number | "sqrt" | "log2" | null;
  /** A split must lower the impurity of the whole tree by at least this. Default 0. */
  minImpurityDecrease: number;
  seed: number;
}

export interface RegressionTreeOptions extends TreeOptions {
  criterion: "squaredError";
}

export interface ClassificationTreeOptions extends TreeOptions {
  /** Default "gini". */
  criterion: "gini" | "entropy";
  /** A weight for some classes, by label, or "balanced" to give every class the same total. Default null. */
  classWeight: ClassWeight;
}

/** How a lone tree is cut back once grown. */
export interface PruningOptions {
  /** Prunes splits that lower the leaves' mean impurity by no more than this each, as scikit-learn does. Default 0: none. */
  ccpAlpha: number;
  /** Prunes splits that lower the error by no more than this share of the root's each, as rpart does. Default null: none. */
  cp: number | null;
}

/** What a lone tree has and a forest does not. */
export interface LoneTreeOptions extends PruningOptions {
  /** Whether the seed chooses among columns that split equally well. Default false: the first wins, as in rpart. */
  randomTies: boolean;
}

/** The options of `decisionTreeRegressor`. */
export type DecisionTreeRegressorOptions = RegressionTreeOptions & LoneTreeOptions;
/** The options of `decisionTreeClassifier`. */
export type DecisionTreeClassifierOptions = ClassificationTreeOptions & LoneTreeOptions;

function isFeatureCount(value: unknown): boolean {
  if (typeof value === "number") return value > 0 && (value <= 1 || Number.isInteger(value));
  return value === "sqrt" || value === "log2" || value === null;
}

function treeRules(maxFeatures: TreeOptions["maxFeatures"]): Rules<TreeOptions> {
  return {
    maxDepth: option.or(null, option.integer(1, { min: 1 })),
    minSamplesSplit: option.integer(2, { min: 2 }),
    minSamplesLeaf: option.integer(1, { min: 1 }),
    maxLeafNodes: option.or(null, option.integer(2, { min: 2 })),
    maxFeatures: option.custom(
      maxFeatures,
      'a share up to 1, a whole number, "sqrt", "log2" or null',
      isFeatureCount,
    ),
    minImpurityDecrease: option.number(0, { min: 0 }),
    seed: option.seed(),
  };
}

/** The rules of the options that every regression tree has. */
export function regressionTreeRules(): Rules<RegressionTreeOptions> {
  return { criterion: option.oneOf("squaredError", ["squaredError"]), ...treeRules(null) };
}

/** The rules of the options that every classification tree has. */
export function classificationTreeRules(
  maxFeatures: TreeOptions["maxFeatures"] = null,
): Rules<ClassificationTreeOptions> {
  return {
    criterion: option.oneOf("gini", ["gini", "entropy"]),
    classWeight: classWeightRule(),
    ...treeRules(maxFeatures),
  };
}

export function withLoneTreeRules<Options>(rules: Rules<Options>): Rules<Options> & Rules<LoneTreeOptions> {
  return {
    ...rules,
    randomTies: option.boolean(false),
    ccpAlpha: option.number(0, { min: 0 }),
    cp: option.or(null, option.number(0, { min: 0, max: 1 })),
  };
}

export function featuresPerNode({ maxFeatures }: TreeOptions, columnCount: number): number {
  if (maxFeatures === null) return columnCount;
  if (maxFeatures === "sqrt") return Math.floor(Math.sqrt(columnCount));
  const count =
    maxFeatures === "log2"
      ? Math.log2(columnCount)
      : maxFeatures > 1
        ? maxFeatures
        : maxFeatures * columnCount;
  return Math.max(1, Math.min(columnCount, Math.floor(count + 1e-9)));
}
