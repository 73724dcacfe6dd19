import "./tour.css";
import type { OpenPage } from "../page.js";
import { notice } from "../ui/display.js";
import { type Child, h } from "../ui/dom.js";
import { chapters, steps } from "./contents.js";
import { experiment } from "./experiment.js";
import { creditOf, listing } from "./listing.js";
import type { Step } from "./step.js";

const addressOf = (step: Step) => `#/tour/${step.id}`;

/** Each chapter's title, over a numbered list of its steps. */
function chapterLists(item: (step: Step) => Child, className?: string): HTMLElement[] {
  return chapters.map((chapter) => {
    const items = chapter.steps.map((step) => h("li", {}, item(step)));
    const start = steps.indexOf(chapter.steps[0]) + 1;
    return h("section", { class: className }, h("h2", {}, chapter.title), h("ol", { start }, items));
  });
}

function overview(isLost: boolean): HTMLElement {
  const entry = (step: Step) => [
    h("a", { href: addressOf(step) }, step.title),
    h("p", { class: "muted" }, step.summary),
  ];
  return h(
    "div",
    { class: "stack" },
    isLost && notice("warning", "The tour has no step at that address."),
    h("h1", {}, "Guided tour"),
    h(
      "p",
      {},
      `Classical machine learning in ${steps.length} short steps. Each says how a method works, fits it in your browser as you move the controls, and shows the code that ran. `,
      h("a", { href: addressOf(steps[0]) }, "Start at the beginning"),
      ".",
    ),
    h("div", { class: "tour-overview" }, chapterLists(entry, "card")),
  );
}

function pager(step: Step): HTMLElement {
  const link = (rel: string, label: string, other: Step | undefined) =>
    other && h("a", { rel, href: addressOf(other) }, h("small", { class: "muted" }, label), other.title);
  const place = steps.indexOf(step);
  return h(
    "nav",
    { class: "tour-pager", "aria-label": "Neighbouring steps" },
    link("prev", "Previous", steps[place - 1]),
    link("next", "Next", steps[place + 1]),
  );
}

function stepPage(step: Step, signal: AbortSignal): HTMLElement {
  const code = listing(step.id);
  const place = ` · Step ${steps.indexOf(step) + 1} of ${steps.length}`;
  const article = h(
    "article",
    { class: "stack" },
    h(
      "header",
      {},
      h("p", { class: "muted small" }, h("a", { href: "#/tour" }, "All steps"), place),
      h("h1", {}, step.title),
    ),
    h("p", {}, step.method),
    h("p", {}, h("strong", {}, "Try it. "), step.experiment),
    h(
      "section",
      { class: "card" },
      experiment(step, signal, code.showCall),
      h("p", { class: "muted small" }, creditOf(step.id)),
    ),
    code.element,
    pager(step),
  );
  const link = (other: Step) =>
    h("a", { href: addressOf(other), "aria-current": other === step && "page" }, other.title);
  const sidebar = h("nav", { class: "tour-steps", "aria-label": "Steps" }, chapterLists(link));
  return h("div", { class: "tour" }, article, sidebar);
}

export const open: OpenPage = ({ path, signal }) => {
  const step = steps.find(({ id }) => id === path.join("/"));
  return step
    ? { title: step.title, element: stepPage(step, signal) }
    : { title: "Guided tour", element: overview(path.length > 0) };
};
