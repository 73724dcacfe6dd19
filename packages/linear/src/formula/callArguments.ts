import type { Label } from "@ml/core";
import { FormulaError } from "./formulaError.js";
import type { Call, Expression } from "./syntax.js";

/** A call's arguments in the order of `parameters`, matched by name and then by position. The first is required. */
export function argumentsOf(
  call: Call,
  ...parameters: string[]
): [Expression, ...(Expression | undefined)[]] {
  const matched: (Expression | undefined)[] = parameters.map(() => undefined);
  const namedFirst = call.arguments.toSorted((a, b) => Number(!a.name) - Number(!b.name));
  const misuse = `The arguments of ${call.name}() are: ${parameters.join(", ")}.`;
  for (const { name, value } of namedFirst) {
    const slot = name ? parameters.indexOf(name) : matched.indexOf(undefined);
    if (slot < 0 || matched[slot]) throw new FormulaError(misuse, value.place);
    matched[slot] = value;
  }
  const [first, ...others] = matched;
  if (!first) throw new FormulaError(misuse, call.place);
  return [first, ...others];
}

/** The value of an argument that must be written out. */
export function constantOf(expression: Expression): Label {
  if (expression.kind === "constant") return expression.value;
  if (expression.kind === "unary" && expression.operator === "-") {
    const magnitude = constantOf(expression.operand);
    if (typeof magnitude === "number") return -magnitude;
  }
  throw new FormulaError("This must be a number, quoted text, TRUE or FALSE.", expression.place);
}

/** The values of `c(…)`, or a single one. */
export function constantsOf(expression: Expression): Label[] {
  const isList = expression.kind === "call" && expression.name === "c";
  return isList ? expression.arguments.map(({ value }) => constantOf(value)) : [constantOf(expression)];
}
