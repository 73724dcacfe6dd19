// The fields of the JSON that XGBoost's `save_model` writes.
import type { Label } from "@ml/core";
import { describeValue, parseSaved, requireSound } from "@ml/core/authoring";
import * as v from "valibot";
import { Refusal } from "./foreignModel.js";

/** XGBoost writes NaN and Infinity, which JSON lacks. They become null, and a number too large for a double. */
export function parseLooseJson(text: string): unknown {
  if (/^\{[LlIiU$#]/.test(text))
    throw new Refusal(
      'This is XGBoost\'s binary format, UBJSON. Save the model under a name that ends in ".json".',
    );
  if (!/^\s*\{/.test(text))
    throw new Refusal('This is not the text of an XGBoost model. Write one with save_model("model.json").');
  const stringOrWord = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|Infinity/gs;
  const strict = text.replace(stringOrWord, (found) =>
    found === "NaN" ? "null" : found === "Infinity" ? "1e999" : found,
  );
  try {
    return JSON.parse(strict);
  } catch {
    throw new Error("it is cut short, or is not JSON");
  }
}

/** Counts are written as text. */
const count = () => v.pipe(v.string(), v.regex(/^\d{1,10}$/), v.transform(Number));

/** Checked in one pass, since these lists are nearly all of the file. */
function listOf<Item>(isItem: (item: unknown) => boolean) {
  return v.custom<Item[]>((list) => Array.isArray(list) && list.every(isItem));
}

const integers = () => listOf<number>(Number.isInteger);
const floats = () => listOf<number | null>((item) => typeof item === "number" || item === null);

function treeFields() {
  const optionalIntegers = v.optional(integers(), []);
  return v.object({
    left_children: integers(),
    right_children: integers(),
    split_indices: integers(),
    split_conditions: floats(),
    default_left: listOf<number | boolean>((item) => typeof item === "boolean" || item === 0 || item === 1),
    loss_changes: floats(),
    sum_hessian: floats(),
    split_type: optionalIntegers,
    categories: optionalIntegers,
    categories_nodes: optionalIntegers,
    categories_segments: optionalIntegers,
    categories_sizes: optionalIntegers,
    leaf_weights: v.optional(floats()),
    tree_param: v.object({ size_leaf_vector: v.optional(count(), "1") }),
  });
}

export type XgboostTree = v.InferOutput<ReturnType<typeof treeFields>>;

export function readLearner(file: unknown) {
  if (typeof file !== "object" || file === null || !("learner" in file)) {
    throw new Refusal(
      'This is not an XGBoost model: it has no field "learner". Write one with save_model("model.json"), and not with dump_model.',
    );
  }
  return parseSaved(file.learner, {
    attributes: v.optional(v.object({ best_iteration: v.optional(count()) }), {}),
    feature_names: v.optional(v.array(v.string()), []),
    objective: v.object({ name: v.string() }),
    gradient_booster: v.looseObject({ name: v.string() }),
    learner_model_param: v.object({
      base_score: v.string(),
      num_class: count(),
      num_feature: v.pipe(count(), v.minValue(1)),
      num_target: v.optional(count(), "1"),
    }),
  });
}

/** The booster "dart" wraps a "gbtree", and keeps the trees' weights beside it. Later releases keep them inside. */
export function readBooster(booster: { name: string; gbtree?: unknown }) {
  if (booster.name !== "gbtree" && booster.name !== "dart")
    throw new Refusal(
      `The booster ${describeValue(booster.name)} is not supported. These are: gbtree, dart.`,
    );
  const weights = { weight_drop: v.optional(floats()) };
  const { model } = parseSaved(booster.gbtree ?? booster, {
    model: v.object({
      ...weights,
      trees: v.array(treeFields()),
      tree_info: integers(),
      iteration_indptr: v.optional(integers()),
      gbtree_model_param: v.object({ num_parallel_tree: v.optional(count(), "1") }),
      cats: v.optional(
        v.object({ enc: v.array(v.object({ offsets: v.optional(integers()), values: integers() })) }),
      ),
    }),
  });
  return { ...model, weight_drop: model.weight_drop ?? parseSaved(booster, weights).weight_drop };
}

export type XgboostBooster = ReturnType<typeof readBooster>;

/** The levels of a data frame's column: whole numbers, or else texts, as UTF-8 cut at `offsets`. */
export function levelsOf({ cats }: XgboostBooster, column: number): Label[] | undefined {
  const { offsets, values = [] } = cats?.enc[column] ?? {};
  if (values.length === 0) return undefined;
  if (!offsets) return values;
  const bytes = Uint8Array.from(values);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return offsets.slice(1).map((end, code) => {
    requireSound(offsets[code] >= 0 && offsets[code] <= end && end <= bytes.length, "a level has no text");
    return decoder.decode(bytes.subarray(offsets[code], end));
  });
}
