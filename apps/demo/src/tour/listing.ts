import { samples } from "../samples.js";
import { codeBlock } from "../ui/display.js";
import { fill, h } from "../ui/dom.js";
import type { Call } from "./worker.js";

/** The text of the very files that the worker runs. */
const sources = import.meta.glob<string>(["./steps/*.ts", "./samples/*.ts"], {
  query: "?raw",
  import: "default",
  eager: true,
});

function sourceOf(name: string, folder: "steps" | "samples"): string {
  return sources[`./${folder}/${name}.ts`].trimEnd();
}

function samplesOf(id: string): string[] {
  return Array.from(sourceOf(id, "steps").matchAll(/"\.\.\/samples\/(\w+)\.js"/g), ([, name]) => name);
}

/** Where a step's data comes from. */
export function creditOf(id: string): string {
  const published = Object.entries(samples).filter(([name]) => samplesOf(id).includes(name));
  return published.map(([, { credit }]) => credit).join(" ") || "The data is generated, from a seed.";
}

function literal(value: unknown): string {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  const written = Object.entries(value).map(([name, field]) => `${name}: ${literal(field)}`);
  return `{ ${written.join(", ")} }`;
}

/** A step's source and that of its data. `showCall` adds the arguments that it was last run with. */
export function listing(id: string): { element: HTMLElement; showCall(call: Call): void } {
  const call = h("div", { class: "tour-call" });
  const sampleListings = samplesOf(id).map((name) =>
    h("details", {}, h("summary", {}, `samples/${name}.ts`), codeBlock(sourceOf(name, "samples"))),
  );
  return {
    element: h(
      "section",
      { class: "card" },
      h("h2", {}, "The code that ran"),
      h("div", { class: "tour-source" }, codeBlock(sourceOf(id, "steps"))),
      call,
      sampleListings,
    ),
    showCall({ settings, sizes }) {
      const text = `await run(\n  ${literal(settings)},\n  ${literal(sizes)},\n);`;
      fill(call, codeBlock(`// With your settings, and the room for charts on this screen:\n${text}`));
    },
  };
}
