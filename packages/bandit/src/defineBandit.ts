import { type ModelType, type Random, type SavedModel, seededRandom } from "@ml/core";
import { indexes, parseSaved, type Rules, resolveOptions } from "@ml/core/authoring";
import * as v from "valibot";
import { Bandit } from "./bandit.js";
import { randomStream } from "./math/sampling.js";
import { ARMS_ACCEPTED, type Arms, armsRule, type BanditOptions, seedRule, sharedRules } from "./options.js";
import type { LinUcbBandit } from "./policies/linUcb.js";
import type { Policy } from "./policies/policy.js";
import type { UcbBandit } from "./policies/ucb.js";
import type { ArmName } from "./state/arm.js";
import { Experience } from "./state/experience.js";
import { FORMAT_VERSION, loadExperience } from "./state/saving.js";

/** The bandits that policies make, for arms of a given type. */
interface Kinds<Name extends ArmName> {
  plain: Bandit<Name>;
  ucb: UcbBandit<Name>;
  linUcb: LinUcbBandit<Name>;
}

type Kind = keyof Kinds<ArmName>;

/** Any text or any number, so that arms can be added later. */
type NameOf<Given extends Arms> = Given extends readonly (infer Name)[]
  ? Name extends string
    ? string
    : number
  : number;

/** A function that makes bandits of one policy. */
export interface BanditFactory<Options, Made extends Kind = "plain"> extends ModelType<Kinds<ArmName>[Made]> {
  <Given extends Arms>(
    options: { readonly arms: Given; readonly seed?: number | null } & Partial<Options & BanditOptions>,
  ): Kinds<NameOf<Given>>[Made];
}

interface Definition<Options> {
  readonly type: string;
  rules(): Rules<Options>;
  readonly Policy: new (
    experience: Experience,
    options: Options & BanditOptions,
    random: Random,
  ) => Policy<object>;
  readonly Bandit?: typeof Bandit<ArmName>;
}

export function defineBandit<Options, Made extends Kind>(
  definition: Definition<Options>,
): BanditFactory<Options, Made> {
  type Settings = Options & BanditOptions;
  const { type } = definition;
  const rules = { ...definition.rules(), ...sharedRules() } as Rules<Settings>;

  function assemble(options: Settings, random: Random, fill: (experience: Experience) => void): Bandit {
    const experience = new Experience(options.discount, options.pendingWindow);
    fill(experience);
    return new (definition.Bandit ?? Bandit)(factory, new definition.Policy(experience, options, random));
  }

  function create(given: unknown): Bandit {
    type Given = Settings & { arms: Arms | null; seed: number | null };
    const allRules = { arms: armsRule(), ...rules, seed: seedRule() } as Rules<Given>;
    const { arms, seed, ...options } = resolveOptions<Given>(type, allRules, given);
    if (arms === null) throw new TypeError(`${type}: arms is required: ${ARMS_ACCEPTED}.`);
    return assemble(Object.freeze(options) as Settings, randomStream(seed), (experience) => {
      for (const name of typeof arms === "number" ? indexes(arms) : (arms as ArmName[]))
        experience.enrol(name);
      experience.refresh();
    });
  }

  function load(saved: SavedModel): Bandit {
    const fields = parseSaved(saved, { options: v.looseObject({}), random: v.array(v.number()) });
    const options: Settings & { fitIntercept?: boolean } = resolveOptions(
      type,
      rules,
      fields.options,
    ) as Settings & object;
    const addedColumns = options.fitIntercept ? 1 : 0;
    return assemble(options, seededRandom(fields.random), (into) =>
      loadExperience(saved, into, addedColumns),
    );
  }

  const factory = Object.assign(create, { type, formatVersion: FORMAT_VERSION, load });
  return factory as unknown as BanditFactory<Options, Made>;
}
