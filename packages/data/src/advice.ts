/** An option that a message recommends. Without a value, the message only names it. */
export interface CsvAdvice {
  readonly option:
    | "types"
    | "delimiter"
    | "decimal"
    | "missing"
    | "header"
    | "skipLines"
    | "totalRow"
    | "quotes"
    | "dateOrder"
    | "encoding";
  readonly value?: string | number | boolean;
  /** The column whose type is meant. */
  readonly column?: string;
}

/** The option as a caller of `readCsv` writes it. */
export function spellAsCode({ option, value, column }: CsvAdvice): string {
  if (value === undefined) return option;
  const literal = JSON.stringify(value);
  return `${option}: ${column === undefined ? literal : `{ ${JSON.stringify(column)}: ${literal} }`}`;
}
