// Expressions back to text, spaced as R does it, since that text names the coefficients.
import type { Label } from "@ml/core";
import type { Expression } from "./syntax.js";

const PLAIN_NAME = /^(?!\.\d|\.$|TRUE$|FALSE$)[\p{L}.][\p{L}\p{M}\p{N}._]*$/u;

const quote = (text: string, mark: string) =>
  mark + text.replaceAll("\\", "\\\\").replaceAll(mark, `\\${mark}`) + mark;

/** R writes at least two digits of an exponent. */
export function scientific(value: number, decimals?: number): string {
  return value.toExponential(decimals).replace(/e([+-])(\d)$/, "e$10$2");
}

/** A value as R spells it. A number takes the shorter of its two notations, so 100000 is 1e+05. */
export function spell(value: Label): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value === "string") return value;
  const [plain, withExponent] = [String(value), scientific(value)];
  return plain.includes("e") || withExponent.length < plain.length ? withExponent : plain;
}

/** Text that parses to the same expression. */
export function deparse(expression: Expression): string {
  switch (expression.kind) {
    case "dot":
      return ".";
    case "constant":
      return typeof expression.value === "string" ? quote(expression.value, '"') : spell(expression.value);
    case "name":
      return PLAIN_NAME.test(expression.name) ? expression.name : quote(expression.name, "`");
    case "group":
      return `(${deparse(expression.inner)})`;
    case "unary":
      return expression.operator + deparse(expression.operand);
    case "call": {
      const list = expression.arguments.map(({ name, value }) => (name ? `${name} = ` : "") + deparse(value));
      return `${expression.name}(${list.join(", ")})`;
    }
    case "chain":
      return expression.rest.reduce(
        (text, { operator, operand }) =>
          text + ("^/:".includes(operator) ? operator : ` ${operator} `) + deparse(operand),
        deparse(expression.first),
      );
  }
}

/** What results call a variable. A column on its own has no back quotes. */
export function labelOf(expression: Expression): string {
  return expression.kind === "name" ? expression.name : deparse(expression);
}
