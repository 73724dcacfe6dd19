// A formula meets its training data: R's model frame.
import type { Features } from "@ml/core";
import { countOf, describeValue, listValues, requireMemory, suggestName } from "@ml/core/authoring";
import {
  columnNamesIn,
  createDesign,
  type EncodedRows,
  encodeRows,
  type FormulaDesign,
  narrowSchema,
} from "./design.js";
import type { Columns } from "./evaluate.js";
import { columnNamesOf, completeRows, openWanted, readColumns, takeRows } from "./readColumns.js";
import type { Expression, Formula } from "./syntax.js";
import { expandTerms, requireColumns } from "./terms.js";
import { type LevelOrders, learnEncoding, type Training, widthOf } from "./variables.js";

/** The arrays of one number for each row that a fit has at once, and its square matrices. */
const WORKING_VECTORS = 12;
const WORKING_SQUARES = 6;

export interface FrameRequest {
  /** The caller, for messages. */
  readonly type: string;
  readonly formula: Formula;
  readonly response: Expression;
  /** Whether the response's columns are in X. If not, missing cells are refused, as by every learner. */
  readonly holdsResponse: boolean;
  readonly weightsColumn?: string;
  readonly levels: LevelOrders;
}

export interface Frame extends EncodedRows {
  readonly design: FormulaDesign;
  readonly training: Training;
  /** The rows that have no missing cell, by their place in the data. */
  readonly rows: Int32Array;
}

function requireRoom(type: string, rowCount: number, vectorCount: number, width: number): void {
  const doubles = rowCount * (vectorCount + WORKING_VECTORS) + WORKING_SQUARES * width ** 2;
  requireMemory(8 * doubles, () => `${type} on ${countOf(rowCount, "row")} and ${countOf(width, "column")}`);
}

function checkNamedInOptions({ type, levels, weightsColumn }: FrameRequest, names: readonly string[]): void {
  const check = (option: string, name: string) => {
    if (names.includes(name)) return;
    const advice = suggestName(name, names);
    throw new Error(`${type}: ${option} names ${describeValue(name)}, which is not a column. ${advice}`);
  };
  for (const name of Object.keys(levels)) check("levels", name);
  if (weightsColumn !== undefined) check("weights", weightsColumn);
}

function requireRows(rows: Int32Array, all: Columns, wanted: ReadonlySet<string>): void {
  if (rows.length > 0) return;
  const withGaps = [...wanted].filter((name) => all.byName.get(name)?.values.some(Number.isNaN));
  throw new RangeError(`Every row has a missing cell. The columns with gaps are ${listValues(withGaps)}.`);
}

export function buildFrame(X: Features, request: FrameRequest): Frame {
  const { type, formula, response, holdsResponse, weightsColumn, levels } = request;
  const names = columnNamesOf(X);
  if (holdsResponse) requireColumns([response], names);
  checkNamedInOptions(request, names);
  const { variables: expressions, ...terms } = expandTerms(formula, names);
  const wanted = columnNamesIn([...expressions, ...terms.offsets, ...(holdsResponse ? [response] : [])]);
  if (weightsColumn !== undefined) wanted.add(weightsColumn);

  const opened = openWanted(X, wanted);
  const schema = narrowSchema(opened.schema, wanted);
  requireRoom(type, opened.rowCount, schema.columns.length, wanted.size);
  const all = readColumns(X, schema, { refusedBy: holdsResponse ? undefined : type });
  const rows = completeRows(all, wanted);
  requireRows(rows, all, wanted);

  const training = { all, complete: takeRows(all, rows), levels };
  const variables = expressions.map((expression) => ({
    expression,
    encoding: learnEncoding(expression, training),
  }));
  const design = createDesign({ ...terms, schema, response, variables });
  const computed = variables.filter(({ expression }) => expression.kind !== "name");
  const vectorCount = computed.reduce(
    (total, { encoding }) => total + widthOf(encoding),
    schema.columns.length,
  );
  requireRoom(type, rows.length, vectorCount, design.columns.length);
  return { design, training, rows, ...encodeRows(design, training.complete) };
}
