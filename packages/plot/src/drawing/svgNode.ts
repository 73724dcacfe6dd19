// The little of the DOM that Observable Plot draws with, so that charts need no page: not in Node, nor in a worker.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** What XML cannot hold, even as an entity: control characters, halves of pairs, and two non-characters. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Text that stays text, in an element or a double-quoted attribute of HTML or SVG. */
export function escapeMarkup(text: string): string {
  return text.replace(NOT_XML, "\ufffd").replace(/[&<>"]/g, (sign) => ENTITIES[sign]);
}

/** A hundredth of a pixel cannot be seen, and the other digits would double the size. */
const rounded = (text: string) =>
  text.replace(/\d+\.\d{3,}(?:e-\d+)?/g, (digits) => String(Math.round(100 * Number(digits)) / 100));

export class SvgNode {
  readonly namespaceURI = SVG_NAMESPACE;
  readonly attributes = new Map<string, string>();
  children: SvgNode[] = [];
  textContent = "";

  constructor(readonly tagName: string) {}

  get ownerDocument(): object {
    return svgDocument();
  }

  setAttribute(name: string, value: unknown): void {
    this.attributes.set(name, String(value));
  }

  getAttribute(name: string): string | null {
    return this.attributes.get(name) ?? null;
  }

  removeAttribute(name: string): void {
    this.attributes.delete(name);
  }

  appendChild(child: SvgNode): SvgNode {
    this.children.push(child);
    return child;
  }

  insertBefore(child: SvgNode, next: SvgNode | null): SvgNode {
    this.children.splice(next ? this.children.indexOf(next) : this.children.length, 0, child);
    return child;
  }

  /** Plot asks only new, empty groups for their children. */
  querySelectorAll(): SvgNode[] {
    return [];
  }

  toString(): string {
    const attributes = [...this.attributes].map(
      ([name, value]) => ` ${name}="${escapeMarkup(name === "aria-label" ? value : rounded(value))}"`,
    );
    const content = escapeMarkup(String(this.textContent ?? "")) + this.children.join("");
    return `<${this.tagName}${attributes.join("")}${content ? `>${content}</${this.tagName}>` : "/>"}`;
  }
}

export function svgDocument(): object {
  return {
    createElementNS: (_: string, tagName: string) => new SvgNode(tagName),
    get documentElement() {
      return new SvgNode("svg");
    },
  };
}

export function svgNode(tagName: string, attributes: Attributes, content: string | SvgNode[] = []): SvgNode {
  const node = new SvgNode(tagName);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  if (typeof content === "string") node.textContent = content;
  else node.children = content;
  return node;
}

export function svgRoot(attributes: Attributes, children: SvgNode[]): SvgNode {
  return svgNode("svg", { xmlns: SVG_NAMESPACE, ...attributes }, children);
}
