// Arithmetic and conditions on whole columns: what stands inside I(), log() and the like.
import type { Label } from "@ml/core";
import { describeValue, suggestName } from "@ml/core/authoring";
import { argumentsOf } from "./callArguments.js";
import { deparse } from "./deparse.js";
import { FormulaError } from "./formulaError.js";
import { type Call, type Chain, type Expression, namesIn } from "./syntax.js";

/** A value for each row: a number, or an index into `levels`. NaN is missing. */
export interface Vector {
  readonly values: Float64Array;
  readonly levels?: readonly Label[];
}

export interface Columns {
  readonly rowCount: number;
  readonly byName: ReadonlyMap<string, Vector>;
  /** For messages: each row's place in the caller's data, if some rows were left out. */
  readonly rowNumbers?: Int32Array;
}

type Operation = (left: number, right: number) => number;

const TRUTH = [false, true];

const ARITHMETIC: Readonly<Record<string, Operation>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => (b === 2 ? a * a : a ** b),
};

const CONDITIONS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "&": (a, b) => a !== 0 && b !== 0,
  "|": (a, b) => a !== 0 || b !== 0,
};

const FUNCTIONS: Readonly<Record<string, (value: number) => number>> = {
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  log1p: Math.log1p,
  exp: Math.exp,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
};

/** These learn from the training rows or shape the model, so they cannot stand inside arithmetic. */
const OUTERMOST = ["factor", "as.factor", "relevel", "poly", "scale", "offset", "cbind"];

/** A vector's numbers. TRUE is 1 and FALSE is 0. */
function asNumbers({ values, levels }: Vector, expression: Expression): Float64Array {
  if (!levels) return values;
  if (levels.every((level) => typeof level === "boolean")) return values.map((code) => Number(levels[code]));
  const problem = `${deparse(expression)} holds categories such as ${describeValue(levels[0])}, where numbers are needed.`;
  throw new FormulaError(problem, expression.place);
}

export function evaluateNumbers(expression: Expression, columns: Columns): Float64Array {
  return asNumbers(evaluate(expression, columns), expression);
}

function combine(left: Float64Array, right: Float64Array, operation: Operation): Float64Array {
  return left.map((a, row) =>
    Number.isNaN(a) || Number.isNaN(right[row]) ? Number.NaN : operation(a, right[row]),
  );
}

/** Categories are equal if their levels are spelled alike. */
function compareLevels(left: Required<Vector>, right: Required<Vector>, wantsEqual: boolean): Vector {
  const matches: Operation = (a, b) =>
    Number((String(left.levels[a]) === String(right.levels[b])) === wantsEqual);
  return { values: combine(left.values, right.values, matches), levels: TRUTH };
}

const isCategory = (vector: Vector): vector is Required<Vector> => vector.levels !== undefined;

function evaluateChain(chain: Chain, columns: Columns): Vector {
  return chain.rest.reduce(
    (left: Vector, { operator, operand }) => {
      const right = evaluate(operand, columns);
      if ((operator === "==" || operator === "!=") && isCategory(left) && isCategory(right)) {
        return compareLevels(left, right, operator === "==");
      }
      const [a, b] = [asNumbers(left, chain.first), asNumbers(right, operand)];
      if (operator in ARITHMETIC) return { values: combine(a, b, ARITHMETIC[operator]) };
      const holds = CONDITIONS[operator];
      if (!holds)
        throw new FormulaError(`${operator} joins terms, and cannot stand inside a function.`, chain.place);
      return { values: combine(a, b, (x, y) => Number(holds(x, y))), levels: TRUTH };
    },
    evaluate(chain.first, columns),
  );
}

function evaluateCall(call: Call, columns: Columns): Vector {
  const { name, place } = call;
  if (name === "I") return evaluate(argumentsOf(call, "x")[0], columns);
  if (OUTERMOST.includes(name)) throw new FormulaError(`${name}() cannot be used at this place.`, place);
  if (!Object.hasOwn(FUNCTIONS, name)) {
    const advice = suggestName(name, ["I", ...Object.keys(FUNCTIONS), ...OUTERMOST], "functions");
    throw new FormulaError(`There is no function ${describeValue(name)}. ${advice}`, place);
  }
  const [x, base] = name === "log" ? argumentsOf(call, "x", "base") : argumentsOf(call, "x");
  const values = evaluateNumbers(x, columns).map((value) => FUNCTIONS[name](value));
  return {
    values: base ? combine(values, evaluateNumbers(base, columns), (a, b) => a / Math.log(b)) : values,
  };
}

/** The value of an expression in each row. It may be one of the columns, so it is not to be written to. */
export function evaluate(expression: Expression, columns: Columns): Vector {
  switch (expression.kind) {
    case "name":
      return columns.byName.get(expression.name) as Vector;
    case "constant": {
      const { value } = expression;
      const values = new Float64Array(columns.rowCount);
      return typeof value === "number" ? { values: values.fill(value) } : { values, levels: [value] };
    }
    case "group":
      return evaluate(expression.inner, columns);
    case "unary": {
      const values = evaluateNumbers(expression.operand, columns);
      if (expression.operator !== "!")
        return { values: expression.operator === "-" ? values.map((x) => -x) : values };
      return { values: values.map((x) => (Number.isNaN(x) ? x : Number(x === 0))), levels: TRUTH };
    }
    case "chain":
      return evaluateChain(expression, columns);
    case "call":
      return evaluateCall(expression, columns);
    case "dot":
      throw new FormulaError("A dot stands for terms, and cannot be used at this place.", expression.place);
  }
}

/** Throws at a value such as log(0). R would leave out the rows of log(-1) as if they were missing. */
export function requireFinite(values: Float64Array, expression: Expression, columns: Columns): Float64Array {
  if (expression.kind === "name") return values;
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row < 0) return values;
  const inputs = namesIn(expression).map(({ name }) => {
    const { values: cells, levels } = columns.byName.get(name) as Vector;
    return `${describeValue(name)} is ${describeValue(levels ? levels[cells[row]] : cells[row])}`;
  });
  const cause = inputs.length > 0 ? `, since ${[...new Set(inputs)].slice(0, 5).join(" and ")}` : "";
  const outcome = Number.isNaN(values[row]) ? "undefined" : "infinite";
  throw new FormulaError(
    `Row ${columns.rowNumbers?.[row] ?? row}: this is ${outcome}${cause}.`,
    expression.place,
  );
}

export function evaluateFinite(expression: Expression, columns: Columns): Float64Array {
  return requireFinite(evaluateNumbers(expression, columns), expression, columns);
}
