// Markup is made only by the `html` tag, which escapes whatever it is given, so users' text stays text.
import { printable } from "@ml/core/authoring";
import { type Chart, escapeMarkup } from "@ml/plot";

export class Html {
  constructor(readonly markup: string) {}
}

/** What is false, null or undefined is left out. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join("");
  return content || content === 0 ? escapeMarkup(printable(String(content))) : "";
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.map((part, place) => part + render(contents[place])).join(""));
}

/** A chart escapes its own text. */
export const inline = (chart: Chart) => new Html(chart.svg);
