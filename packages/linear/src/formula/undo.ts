// The way back from a transformed response, such as log(y + 1), to the column itself.
import { argumentsOf } from "./callArguments.js";
import { evaluateNumbers } from "./evaluate.js";
import { FormulaError } from "./formulaError.js";
import { type Call, type Chain, type Expression, namesIn } from "./syntax.js";

type Inverse = (value: number) => number;

const INVERSES: Readonly<Record<string, Inverse>> = {
  I: (value) => value,
  log: Math.exp,
  log2: (value) => 2 ** value,
  log10: (value) => 10 ** value,
  log1p: Math.expm1,
  exp: Math.log,
  // A root is never negative, so the nearest that it can come to a negative prediction is 0.
  sqrt: (value) => Math.max(0, value) ** 2,
};

const numberOf = (constant: Expression) => evaluateNumbers(constant, { rowCount: 1, byName: new Map() })[0];
const cannotUndo = ({ place }: Expression) =>
  new FormulaError("This cannot be undone, so there is no original scale to predict on.", place);

/** Solves `x operator constant = value` for x. An even power has two solutions, and so no inverse. */
function undoRight(operator: string, constant: number): Inverse | undefined {
  if (operator === "+") return (value) => value - constant;
  if (operator === "-") return (value) => value + constant;
  if (operator === "*" && constant !== 0) return (value) => value / constant;
  if (operator === "/") return (value) => value * constant;
  if (operator !== "^" || constant % 2 === 0) return undefined;
  if (Number.isInteger(constant)) return (value) => Math.sign(value) * Math.abs(value) ** (1 / constant);
  return (value) => Math.max(0, value) ** (1 / constant);
}

/** Solves `constant operator x = value` for x. */
function undoLeft(operator: string, constant: number): Inverse | undefined {
  if (operator === "-") return (value) => constant - value;
  if (operator === "/") return (value) => constant / value;
  if (operator === "^") return (value) => Math.log(value) / Math.log(constant);
  return undoRight(operator, constant);
}

/** The inverses of a chain's operations, the last operation first. */
function undoChain(chain: Chain): Inverse[] {
  const steps: Inverse[] = [];
  for (let place = chain.rest.length - 1; place >= 0; place--) {
    const { operator, operand } = chain.rest[place];
    const holdsColumn = namesIn(operand).length > 0;
    const step = holdsColumn
      ? undoLeft(operator, numberOf({ ...chain, rest: chain.rest.slice(0, place) }))
      : undoRight(operator, numberOf(operand));
    if (!step) throw cannotUndo(chain);
    steps.push(step);
    if (holdsColumn) return [...steps, ...undoSteps(operand)];
  }
  return [...steps, ...undoSteps(chain.first)];
}

function undoCall(call: Call): Inverse[] {
  const [x, base] = argumentsOf(call, "x", "base");
  if (!Object.hasOwn(INVERSES, call.name) || namesIn(x).length === 0) throw cannotUndo(call);
  const radix = base && numberOf(base);
  return [radix === undefined ? INVERSES[call.name] : (value) => radix ** value, ...undoSteps(x)];
}

function undoSteps(expression: Expression): Inverse[] {
  if (expression.kind === "name") return [];
  if (expression.kind === "group") return undoSteps(expression.inner);
  if (expression.kind === "call") return undoCall(expression);
  if (expression.kind === "chain") return undoChain(expression);
  if (expression.kind !== "unary" || expression.operator === "!") throw cannotUndo(expression);
  return [(value) => (expression.operator === "-" ? -value : value), ...undoSteps(expression.operand)];
}

/** The function from a value of the response to the value of the one column in it. */
export function undoResponse(response: Expression): Inverse {
  if (namesIn(response).length !== 1) throw cannotUndo(response);
  const steps = undoSteps(response);
  return (value) => steps.reduce((partial, step) => step(partial), value);
}
