import { button } from "./controls.js";
import { type Child, fill, h, uniqueId } from "./dom.js";

/** Panels of which one shows at a time. A tab is disabled until it has content. The arrow keys move between them. */
export function tabs<const Name extends string>(label: string, names: readonly Name[]) {
  const panels = names.map(() =>
    h("div", { role: "tabpanel", id: uniqueId(), class: "stack", hidden: true }),
  );
  const buttons = names.map((name, place) => {
    const attributes = { role: "tab", id: uniqueId(), "aria-controls": panels[place].id, disabled: true };
    panels[place].setAttribute("aria-labelledby", attributes.id);
    return button(name, () => show(name), attributes);
  });

  function show(shown: Name): HTMLElement {
    names.forEach((name, place) => {
      buttons[place].ariaSelected = String(name === shown);
      buttons[place].tabIndex = name === shown ? 0 : -1;
      panels[place].hidden = name !== shown;
    });
    return buttons[names.indexOf(shown)];
  }

  function set(name: Name, ...content: Child[]): void {
    fill(panels[names.indexOf(name)], content);
    buttons[names.indexOf(name)].disabled = false;
  }

  function onkeydown(event: KeyboardEvent): void {
    const enabled = buttons.filter(({ disabled }) => !disabled);
    const place = enabled.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    show(names[buttons.indexOf(enabled.at(next % enabled.length) as HTMLButtonElement)]).focus();
  }

  const list = h("div", { role: "tablist", "aria-label": label, onkeydown }, buttons);
  show(names[0]);
  return { element: h("div", { class: "card" }, list, panels), show, set };
}
