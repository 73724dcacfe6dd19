// The tree that a formula is parsed into. It is only ever walked, never run as code.

/** Where a piece lies in the formula's text. */
export interface Place {
  readonly source: string;
  readonly start: number;
  readonly end: number;
}

export interface Argument {
  readonly name?: string;
  readonly value: Expression;
}

export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly arguments: readonly Argument[];
  readonly place: Place;
}

/** Operators of one precedence, applied from the left. A sum of any length is thus only one level deep. */
export interface Chain {
  readonly kind: "chain";
  readonly first: Expression;
  readonly rest: readonly { readonly operator: string; readonly operand: Expression }[];
  readonly place: Place;
}

export interface Name {
  readonly kind: "name";
  readonly name: string;
  readonly place: Place;
}

export type Expression =
  | Call
  | Chain
  | Name
  | { readonly kind: "constant"; readonly value: number | string | boolean; readonly place: Place }
  | { readonly kind: "dot"; readonly place: Place }
  | { readonly kind: "group"; readonly inner: Expression; readonly place: Place }
  | {
      readonly kind: "unary";
      readonly operator: string;
      readonly operand: Expression;
      readonly place: Place;
    };

export interface Formula {
  readonly text: string;
  readonly left: Expression | undefined;
  readonly right: Expression;
}

/** Every mention of a column, from left to right. */
export function namesIn(expression: Expression): Name[] {
  switch (expression.kind) {
    case "name":
      return [expression];
    case "group":
      return namesIn(expression.inner);
    case "unary":
      return namesIn(expression.operand);
    case "call":
      return expression.arguments.flatMap(({ value }) => namesIn(value));
    case "chain":
      return [expression.first, ...expression.rest.map(({ operand }) => operand)].flatMap(namesIn);
    default:
      return [];
  }
}

export function isCallOf(expression: Expression, ...names: string[]): boolean {
  return expression.kind === "call" && names.includes(expression.name);
}
