// Recognises columns that say which row it is, and nothing about it. Distinct numbers alone prove
// nothing, since measurements are distinct too: a column of numbers must also be named like an identifier.
import type { Table } from "@ml/core";
import { extent } from "@ml/core/authoring";
import { countCells } from "./countCells.js";

const ID_WORD = /^id |(?:^| )(?:id|uid|uuid|guid|identifier)(?: (?:number|no|code))?$/;
const WORD_THAT_ENDS_IN_ID =
  /\b(?:aid|bid|grid|mid)$|(?:acid|colloid|covid|fluid|humid|lipid|liquid|paid|solid|thyroid|valid)$/;
const NUMBERED_THING =
  /^(?:row|record|serial|s|sl|sr|case|sample|account|customer|client|member|patient|employee|student|invoice|order|ticket|policy|transaction|phone)(?:number|num|no|nr|code|key)$/;
const COUNTER = /^(?:row|rownames?|rowindex|index|idx|order|number|no|nr|obs|serial|unnamed0|#)$/;
const PERSON = /(?:surname|forename|(?:first|last|full|given|family|middle|user)name|email(?:address)?)$/;

/** "customerID" and "Customer_Id" give "customer id". */
function wordsOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return spaced.replace(/[^\p{L}\p{N}#]+/gu, " ").trim();
}

function isRising(values: Float64Array): boolean {
  return values.every((value, row) => row === 0 || value > values[row - 1]);
}

/** Whether the cells are 1, 2, 3, … or 0, 1, 2, …, in order. */
export function countsRows(table: Table, name: string): boolean {
  if (table.columnType(name) !== "number") return false;
  const values = table.column(name) as Float64Array;
  return (values[0] === 0 || values[0] === 1) && values.every((value, row) => value === values[0] + row);
}

function judgeNumbers(table: Table, name: string): string | undefined {
  const words = wordsOf(name);
  const joined = words.replaceAll(" ", "");
  const isNamedId =
    ID_WORD.test(words) ||
    NUMBERED_THING.test(joined) ||
    (joined.endsWith("id") && !WORD_THAT_ENDS_IN_ID.test(words));
  // R and pandas write row numbers under a blank name, which is read as x0.
  const isUnnamed = name === "x0" && !table.columnNames.includes("x1");
  if (!isNamedId && !isUnnamed && !COUNTER.test(joined)) return undefined;

  const values = (table.column(name) as Float64Array).filter((value) => !Number.isNaN(value));
  const distinctCount = new Set(values).size;
  if (!values.every(Number.isInteger) || distinctCount <= values.length / 2) return undefined;
  if (countsRows(table, name)) return "it numbers the rows";
  if (isNamedId) return "it is named like an identifier, and its values seldom repeat";
  const { min, max } = extent(values);
  const isShuffledCount = distinctCount === values.length && max - min < 2 * values.length;
  return isShuffledCount || isRising(values) ? "it numbers the rows" : undefined;
}

export function isNamedLikeIdentifier(name: string): boolean {
  const words = wordsOf(name);
  const joined = words.replaceAll(" ", "");
  return ID_WORD.test(words) || NUMBERED_THING.test(joined) || PERSON.test(joined) || words === "name";
}

function judgeLevels(table: Table, name: string): string | undefined {
  const { cellCount, levelCount } = countCells(table, name);
  const seldomRepeats = levelCount > cellCount / 2;
  if (PERSON.test(wordsOf(name).replaceAll(" ", "")) && (seldomRepeats || levelCount > 20))
    return "it identifies people";
  if (seldomRepeats && isNamedLikeIdentifier(name)) {
    return "it is named like an identifier, and its values seldom repeat";
  }
  if (cellCount < 5 || levelCount < 0.95 * cellCount) return undefined;
  return `${levelCount < cellCount ? "nearly " : ""}every row has a text of its own`;
}

/** Why a column is taken for an identifier, or undefined if it is not. */
export function identifierReason(table: Table, name: string): string | undefined {
  const type = table.columnType(name);
  if (type === "date") return undefined;
  return type === "number" ? judgeNumbers(table, name) : judgeLevels(table, name);
}
