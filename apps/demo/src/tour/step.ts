import { type Control, slider } from "../ui/controls.js";

/** A page of the tour. Its computation is the `run` of `steps/ID.ts`, and is shown from that same file. */
export interface Step<Settings = Record<string, unknown>> {
  readonly id: string;
  readonly title: string;
  /** One line, for the table of contents. */
  readonly summary: string;
  /** How the method works, in a few lines. */
  readonly method: string;
  /** Something to do with the controls, and what it shows. */
  readonly experiment: string;
  readonly controls: () => { readonly [Name in keyof Settings]: Control<Settings[Name]> };
}

export interface Chapter {
  readonly title: string;
  readonly steps: readonly Step[];
}

/** A slider that stops at the given values, for a setting that spans orders of magnitude. */
export function ladder(label: string, values: readonly number[], initial: number): Control<number> {
  const position = slider(label, {
    min: 0,
    max: values.length - 1,
    value: values.indexOf(initial),
    format: (index) => String(values[index]),
  });
  return {
    element: position.element,
    get value() {
      return values[position.value];
    },
  };
}
