import { type Attributes, type Child, h, uniqueId } from "./dom.js";

/** A labelled control and its present value. Changes bubble up from `element` as `input` events. */
export interface Control<Value> {
  readonly element: HTMLElement;
  readonly value: Value;
}

export interface Choice<Value> {
  readonly value: Value;
  readonly label: string;
}

/** Puts a label above an input, and anything else below it. */
export function field(label: string, input: HTMLElement, ...below: Child[]): HTMLElement {
  input.id = uniqueId();
  return h("div", { class: "field" }, h("label", { for: input.id }, label), input, below);
}

function control<Value>(element: HTMLElement, read: () => Value): Control<Value> {
  return {
    element,
    get value() {
      return read();
    },
  };
}

export function select<const Value>(
  label: string,
  choices: readonly (Choice<Value> | (Value & string))[],
  initial?: NoInfer<Value>,
): Control<Value> {
  const all = choices.map((choice) =>
    typeof choice === "string" ? { value: choice, label: choice } : choice,
  );
  const options = all.map((choice) => h("option", { selected: choice.value === initial }, choice.label));
  const input = h("select", {}, options);
  return control(field(label, input), () => all[input.selectedIndex].value);
}

export interface SliderOptions {
  readonly min: number;
  readonly max: number;
  readonly step?: number;
  readonly value: number;
  /** The text for a position, such as the power of ten that it stands for. */
  readonly format?: (value: number) => string;
}

export function slider(label: string, { format = String, ...range }: SliderOptions): Control<number> {
  const { min, max, step, value } = range;
  const input = h("input", { type: "range", min, max, step, value });
  const shown = h("span", { class: "reading", "aria-hidden": "true" });
  const show = () => {
    input.ariaValueText = format(input.valueAsNumber);
    shown.textContent = input.ariaValueText;
  };
  input.addEventListener("input", show);
  show();
  return control(field(label, input, shown), () => input.valueAsNumber);
}

export function checkbox(label: string, checked = false): Control<boolean> {
  const input = h("input", { type: "checkbox", checked });
  return control(h("label", { class: "check" }, input, label), () => input.checked);
}

export function button(label: string, onclick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function textInput(label: string, attributes: Attributes = {}): Control<string> {
  const input = h("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
  return control(field(label, input), () => input.value);
}
