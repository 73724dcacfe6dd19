// Whether 01/02/24 is in February or in January.
import type { ColumnConventions, DateOrder } from "../conventions.js";
import type { ReadSettings } from "../readOptions.js";
import { fitsOrder, hasDoubtfulCentury, isDate, splitDate, timeOf, type WrittenDate } from "./dates.js";
import type { Entry, TextColumn } from "./textColumn.js";

/** What is known of a column's date order from outside the column. */
export interface OrderEvidence {
  readonly settings: ReadSettings;
  readonly delimiter: string;
  /** The orders that the file's columns prove. */
  readonly fileOrders: readonly DateStyle[];
  /** The same column in the training file. */
  readonly earlier: ColumnConventions | undefined;
}

type DateStyle = Pick<ColumnConventions, "dateOrder" | "dateSeparator">;

const DAY = 86_400_000;

const ORDER_NAMES = { dmy: "day first", mdy: "month first", ymd: "year first" };

/** A column of text that is to be read as dates. */
export class DateColumn {
  /** The order that a cell such as 31/01/2024 proves, if one does. */
  readonly proven: DateStyle;
  readonly #byCode: (WrittenDate | undefined)[] = [];
  /** The dates that are three numbers in some order. */
  readonly #unordered: { entry: Entry; date: WrittenDate }[] = [];

  constructor(
    private readonly column: TextColumn,
    isDeclared: boolean,
  ) {
    for (const entry of column.entries) {
      const date = splitDate(entry.text, isDeclared);
      this.#byCode[entry.code] = date;
      if (date?.parts.separator) this.#unordered.push({ entry, date });
    }
    const proof = this.#unordered.find(({ date }) => fitsOrder(date, "dmy") !== fitsOrder(date, "mdy"))?.date;
    const dateOrder =
      proof && !this.#mayStartWithYear() ? (fitsOrder(proof, "dmy") ? "dmy" : "mdy") : undefined;
    this.proven = { dateOrder, dateSeparator: this.#unordered[0]?.date.parts.separator };
  }

  convert(evidence: OrderEvidence): DateStyle & { data: Float64Array } {
    const { column } = this;
    const given = evidence.settings.dateOrder;
    const order = given ?? this.#findOrder(evidence);
    const data = column.convert((entry) => {
      const date = this.#byCode[entry.code];
      const time = date ? timeOf(date, order ?? "dmy") : Number.NaN;
      if (!Number.isNaN(time)) return time;
      if (!isDate(entry.text, order)) throw column.strayError(entry, "date");
      const source = given ? "that was given" : "of the column's other dates";
      throw new Error(`${column.locate(entry)} does not fit the date order ${source}, "${order ?? "dmy"}".`);
    });
    if (!given) this.#checkYearFirst(order ?? "dmy", evidence);
    this.#checkCentury(order ?? "dmy", evidence.settings);
    const { dateSeparator } = this.proven;
    return order && dateSeparator ? { data, dateOrder: order, dateSeparator } : { data };
  }

  /** 31/01/24 is also a day of 2031, and nothing in such a column can rule that out. */
  #checkYearFirst(order: DateOrder, { settings, earlier }: OrderEvidence): void {
    const { dateSeparator } = this.proven;
    if (order === "ymd" || (earlier?.dateOrder === order && earlier.dateSeparator === dateSeparator)) return;
    const differing = this.#unordered.find(({ date }) => timeOf(date, "ymd") !== timeOf(date, order));
    if (!differing || !this.#fitsYearFirst()) return;
    // With points, the year is rarely first.
    if (dateSeparator === "." && !this.#looksYearFirst()) return;
    const spell = (value: DateOrder) => settings.spellOption({ option: "dateOrder", value });
    settings.onWarning(
      `${this.column.locate(differing.entry)} is read with the year last. ` +
        `Pass ${spell(order)} to confirm this, or ${spell("ymd")} if the year comes first.`,
    );
  }

  #checkCentury(order: DateOrder, { onWarning }: ReadSettings): void {
    for (const entry of this.column.entries) {
      const date = this.#byCode[entry.code];
      if (!date || !hasDoubtfulCentury(date, order)) continue;
      onWarning(
        `${this.column.locate(entry)} has no century, and is read as a year from 1950 to 2049. ` +
          "Save the years with four digits if that is wrong.",
      );
      return;
    }
  }

  #fitsAll(order: DateOrder): boolean {
    return this.#unordered.every(({ date }) => fitsOrder(date, order));
  }

  #fitsYearFirst(): boolean {
    return this.#unordered.every(({ date }) => date.parts.first?.length === 2 && fitsOrder(date, "ymd"));
  }

  /**
   * In 24-01-31 and 24-02-15 the first number varies less than the last, as a year does. In 23-12-31 and 24-06-30
   * the last is always the month's last day.
   */
  #looksYearFirst(): boolean {
    if (this.#unordered.length === 0 || !this.#fitsYearFirst()) return false;
    const variety = (part: string) => new Set(this.#unordered.map(({ date }) => date.parts[part])).size;
    const endsMonth = (date: WrittenDate) =>
      new Date(timeOf({ ...date, time: DAY }, "ymd")).getUTCDate() === 1;
    return variety("first") < variety("third") || this.#unordered.every(({ date }) => endsMonth(date));
  }

  #mayStartWithYear(): boolean {
    return this.#unordered[0]?.date.parts.separator !== "." && this.#looksYearFirst();
  }

  /** Undefined if the order makes no difference. Throws if it does, and nothing tells it. */
  #findOrder({ settings, delimiter, fileOrders, earlier }: OrderEvidence): DateOrder | undefined {
    const { dateOrder: proven, dateSeparator } = this.proven;
    const suits = (style?: DateStyle) =>
      style?.dateOrder && style.dateSeparator === dateSeparator && this.#fitsAll(style.dateOrder);
    const trained = suits(earlier) ? earlier?.dateOrder : undefined;
    if (trained && (trained === proven || settings.conventions?.delimiter === delimiter)) return trained;
    if (proven && trained !== "ymd") return proven;
    const doubtful = this.#unordered.find(({ date }) => !Object.is(timeOf(date, "dmy"), timeOf(date, "mdy")));
    if (!doubtful) return trained;
    const mayStartWithYear = this.#mayStartWithYear();
    const others = new Set(
      fileOrders
        .filter((style) => style.dateSeparator === dateSeparator)
        .flatMap((style) => style.dateOrder ?? []),
    );
    if (others.size === 1 && !mayStartWithYear && this.#fitsAll([...others][0])) return [...others][0];

    const where = this.column.locate(doubtful.entry);
    const pass = (value: DateOrder) => `Pass ${settings.spellOption({ option: "dateOrder", value })}`;
    // No country's usual format has the month first and points between the numbers.
    const likely = trained ?? (dateSeparator === "." && this.#fitsAll("dmy") ? "dmy" : undefined);
    if (likely) {
      const reason = trained ? "as in the training file" : "as dates with points are written";
      settings.onWarning(
        `${where} is read with the ${ORDER_NAMES[likely]}, ${reason}. ${pass(likely)} to confirm this.`,
      );
      return likely;
    }
    throw new Error(
      `${where} could be ${mayStartWithYear ? "several" : "either of two"} dates. ${pass("dmy")} if the day comes first, ` +
        `or "mdy" if the month does${mayStartWithYear ? ', or "ymd" if the year does' : ""}.`,
    );
  }
}
