import type { DateOrder } from "../readOptions.js";
import { parseDate } from "./dates.js";
import type { TextColumn } from "./textColumn.js";

const ORDER_ADVICE = 'Pass dateOrder: "dmy" if the day comes first, or "mdy" if the month does.';

/** Whether the text is a date in any order, so that one in the wrong order is an error and not a level. */
export function isDate(text: string, givenOrder: DateOrder | undefined): boolean {
  const orders: DateOrder[] = givenOrder === "ymd" ? ["ymd", "dmy", "mdy"] : ["dmy", "mdy"];
  return orders.some((order) => !Number.isNaN(parseDate(text, order)));
}

/** The order that a cell such as 31/01/2024 proves. Throws if it matters and there is no proof. */
function findOrder(column: TextColumn): DateOrder {
  let undecided: string | undefined;
  for (const entry of column.entries) {
    if (!/^\D*\d\d?[-/.]\d/.test(entry.text)) continue;
    const [dayFirst, monthFirst] = [parseDate(entry.text, "dmy", true), parseDate(entry.text, "mdy", true)];
    if (Object.is(dayFirst, monthFirst)) continue;
    if (Number.isNaN(monthFirst)) return "dmy";
    if (Number.isNaN(dayFirst)) return "mdy";
    undecided ??= column.locate(entry);
  }
  if (undecided) throw new Error(`${undecided} could be either of two dates. ${ORDER_ADVICE}`);
  return "dmy";
}

export function toDates(column: TextColumn, givenOrder: DateOrder | undefined, isDeclared: boolean) {
  const order = givenOrder ?? findOrder(column);
  return column.map((entry) => {
    const time = parseDate(entry.text, order, isDeclared);
    if (!Number.isNaN(time)) return time;
    if (!isDate(entry.text, givenOrder)) throw column.strayError(entry, "date");
    const source = givenOrder ? "that was given" : "of the column's other dates";
    throw new Error(`${column.locate(entry)} does not fit the dateOrder ${source}, "${order}".`);
  });
}
