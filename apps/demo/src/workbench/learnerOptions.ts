// A learner's options as a line of text: `maxDepth=4 loss=huber`.
import type { LearnerOptions } from "@ml/auto";

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return Number.isFinite(Number(text)) ? Number(text) : text;
  }
}

export function parseOptions(line: string): LearnerOptions {
  const pairs = line.replace(/\s*=\s*/g, "=").split(/[\s,]+(?=\w+=)|[\s,]+$/);
  return Object.fromEntries(
    pairs
      .filter((pair) => pair.trim())
      .map((pair) => {
        const [, name, value] = /^\s*(\w+)=(.+)$/.exec(pair) ?? [];
        if (!name)
          throw new Error(`Write options as name=value, such as maxDepth=4, not ${JSON.stringify(pair)}.`);
        return [name, parseValue(value)];
      }),
  );
}

export function formatOptions(options: LearnerOptions): string {
  return Object.entries(options)
    .map(([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(" ");
}
