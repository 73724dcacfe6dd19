export type Child = Node | string | false | null | undefined | readonly Child[];

type Listeners = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
/** Attributes by their HTML names, and listeners such as `onclick`. */
export type Attributes = Listeners & { readonly [name: string]: unknown };

function toNodes(child: Child): (Node | string)[] {
  if (child instanceof Node || typeof child === "string") return [child];
  return child ? child.flatMap(toNodes) : [];
}

/** Makes an element. Strings become text nodes, so nothing that a user wrote is ever read as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value as EventListener);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

/** Replaces an element's children. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...toNodes(children));
}

let idCount = 0;

export function uniqueId(): string {
  idCount += 1;
  return `element-${idCount}`;
}
