import type { LeaderboardRow } from "@ml/auto";
import { type Control, checkbox, select, slider, textInput } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import type { PlanSummary } from "../jobs/describing.js";
import { formatOptions, parseOptions } from "../learnerOptions.js";
import type { Goal, Recipe } from "../recipe.js";
import { familyTitle } from "../wording.js";

const titled = (family: string) => ({ value: family, label: familyTitle(family) });
const sameItems = (a: readonly unknown[], b: readonly unknown[]) => JSON.stringify(a) === JSON.stringify(b);

/** What to learn and how. Only the controls that apply to the present choices are shown. */
export class SetupForm {
  /** Holds what the plan says, under the target. */
  readonly explanation = h("div", { class: "stack small", "aria-live": "polite" });
  readonly element = h("div", { class: "stack" });

  #names: readonly string[] = [];
  #families: PlanSummary["families"] = new Map();
  #target: Control<string | undefined> = select("Column to predict", [{ value: undefined, label: "" }]);
  #model: Control<string | undefined> = select("Model", [{ value: undefined, label: "" }]);
  #contenders = new Map<string, Control<boolean>>();
  #options = this.#optionsInput("");

  readonly #task = select("Treat the target as", [
    { value: undefined, label: "its values suggest" },
    { value: "classification", label: "classes" },
    { value: "regression", label: "numbers" },
  ]);
  readonly #timeBudget = slider("Time limit", {
    min: 5,
    max: 300,
    step: 5,
    value: 45,
    format: (seconds) => `${seconds} s`,
  });
  readonly #heldOut = slider("Rows held out", {
    min: 0,
    max: 50,
    step: 5,
    value: 20,
    format: (share) => `${share}%`,
  });
  readonly #seed = textInput("Seed", { type: "number", min: 0, value: 0 });
  readonly #contenderList = h("fieldset");
  readonly #optionNames = h("p", { class: "muted option-names" });
  readonly #more = h("details");
  readonly #method = select("Method", [
    { value: "k-means", label: "k-means" },
    { value: "hierarchical", label: "Hierarchical" },
    { value: "dbscan", label: "DBSCAN" },
  ]);
  readonly #clusterCount = textInput("Clusters", { type: "number", min: 1, placeholder: "suggest" });
  readonly #clusterOptions = textInput("Options", { placeholder: "name=value" });
  readonly #scale = checkbox("Standardise the columns", true);

  constructor(onGoal: () => void) {
    const { explanation } = this;
    const settings = [this.#task, this.#heldOut, this.#timeBudget, this.#seed].map(({ element }) => element);
    fill(
      this.#more,
      h("summary", {}, "More settings"),
      h("div", { class: "stack" }, settings, this.#contenderList),
    );
    const clustering = [this.#method, this.#clusterCount, this.#clusterOptions, this.#scale].map(
      ({ element }) => element,
    );
    fill(
      this.element,
      this.#target.element,
      explanation,
      this.#model.element,
      this.#options.element,
      this.#optionNames,
      this.#more,
      clustering,
    );
    this.element.addEventListener("change", ({ target }) => {
      const isIn = ({ element }: Control<unknown>) => element.contains(target as Node);
      if (isIn(this.#model)) this.#options = this.#swap(this.#options, this.#optionsInput(""));
      this.#showRelevant();
      if (isIn(this.#target) || isIn(this.#task)) onGoal();
    });
  }

  get target(): string | undefined {
    return this.#target.value;
  }

  /** What the button that starts the run should say. */
  get action(): string {
    if (this.target === undefined) return "Find clusters";
    return this.#model.value === undefined ? "Compare and tune" : "Train";
  }

  /** Offers these columns as targets. The choice stays if it is still among them. */
  setColumns(names: readonly string[], suggested = names.at(-1)): void {
    if (sameItems(names, this.#names)) return;
    const stays = this.#names.length > 0 && (this.target === undefined || names.includes(this.target));
    const choices = [{ value: undefined, label: "None: find clusters" }, ...names];
    this.#target = this.#swap(
      this.#target,
      select<string | undefined>("Column to predict", choices, stays ? this.target : suggested),
    );
    this.#names = names;
    this.#showRelevant();
  }

  setFamilies(families: PlanSummary["families"]): void {
    if (families.size === 0 || sameItems([...families], [...this.#families])) return;
    this.#families = families;
    this.#contenders = new Map([...families.keys()].map((family) => [family, checkbox(familyTitle(family))]));
    const boxes = [...this.#contenders.values()].map(({ element }) => element);
    fill(this.#contenderList, h("legend", {}, "Compare only these"), boxes);
    this.#chooseModel(this.#model.value);
  }

  /** Puts a candidate of the leaderboard in the form, to be tuned by hand. */
  adjust({ model, options }: LeaderboardRow): void {
    this.#options = this.#swap(this.#options, this.#optionsInput(formatOptions(options)));
    this.#chooseModel(model);
    this.#options.element.querySelector("input")?.focus();
  }

  goal(uses: ReadonlyMap<string, boolean>): Goal {
    const { target } = this;
    const named = (use: boolean) => {
      const names = this.#names.filter((name) => name !== target && uses.get(name) === use);
      return names.length > 0 ? names : undefined;
    };
    const columns = { drop: named(false), keep: named(true) };
    return target === undefined
      ? { ...columns, scale: this.#scale.value }
      : { target, task: this.#task.value, ...columns };
  }

  /** Throws if the options cannot be parsed. */
  recipe(uses: ReadonlyMap<string, boolean>): Recipe {
    const goal = this.goal(uses);
    if (!("target" in goal)) {
      const [method, count] = [this.#method.value, this.#clusterCount.value];
      const nClusters = method !== "dbscan" && count !== "" && { nClusters: Number(count) };
      const learnerOptions = { ...nClusters, ...parseOptions(this.#clusterOptions.value) };
      return { kind: "cluster", goal, options: { method, learnerOptions } };
    }
    const common = { testSize: this.#heldOut.value / 100, seed: Number(this.#seed.value) };
    const model = this.#model.value;
    if (model !== undefined) {
      return {
        kind: "train",
        goal,
        options: { model, learnerOptions: parseOptions(this.#options.value), ...common },
      };
    }
    const ticked = [...this.#contenders].filter(([, box]) => box.value).map(([family]) => family);
    const models = ticked.length > 0 ? ticked : undefined;
    return { kind: "compare", goal, options: { models, timeBudget: this.#timeBudget.value, ...common } };
  }

  #optionsInput(value: string): Control<string> {
    return textInput("Options", { placeholder: "name=value", value });
  }

  #swap<Value>(old: Control<Value>, next: Control<Value>): Control<Value> {
    old.element.replaceWith(next.element);
    return next;
  }

  #chooseModel(family: string | undefined): void {
    const choices = [
      { value: undefined, label: "The best of several" },
      ...[...this.#families.keys()].map(titled),
    ];
    this.#model = this.#swap(this.#model, select<string | undefined>("Model", choices, family));
    this.#showRelevant();
  }

  #showRelevant(): void {
    const predicts = this.target !== undefined;
    const compares = this.#model.value === undefined;
    this.#model.element.hidden = !predicts;
    this.#more.hidden = !predicts;
    this.#options.element.hidden = !predicts || compares;
    this.#optionNames.hidden = !predicts || compares;
    this.#optionNames.textContent = this.#families.get(this.#model.value ?? "")?.join(", ") ?? "";
    this.#timeBudget.element.hidden = !compares;
    this.#contenderList.hidden = !compares;
    for (const { element } of [this.#method, this.#clusterOptions, this.#scale]) element.hidden = predicts;
    this.#clusterCount.element.hidden = predicts || this.#method.value === "dbscan";
  }
}
