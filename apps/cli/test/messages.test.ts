import { type ReadCsvOptions, readCsv } from "@ml/data";
import { expect, it } from "vitest";
import { describeFailure, inCommandTerms } from "../src/messages.js";

function messagesFor(input: string | Uint8Array, options?: ReadCsvOptions): string {
  const messages: string[] = [];
  try {
    readCsv(input, { ...options, onWarning: (message) => messages.push(inCommandTerms(message)) });
  } catch (error) {
    messages.push(describeFailure(error));
  }
  return messages.join(" ");
}

it.each<[string | Uint8Array, RegExp, ReadCsvOptions?]>([
  ["a;b\n1.234;x\n", /--decimal \..*--decimal ,/],
  ["a,b\n01/02/2024,x\n", /--date-order dmy/],
  ["1,2\n3,4\n", /--no-header.* --header/],
  ['a,b\n"x,1\n', /--no-quotes/],
  ["a,b\n1,2\n3,4\n1,2,3\n", /--delimiter.*--skip-lines/],
  ["Sales\n\na,b,c\n1,2,3\n4,5,6\n", /--skip-lines 2.*--skip-lines 0/],
  [Uint8Array.of(97, 10, 233, 10), /--encoding windows-1252/],
  ["a\n1\n", /^--delimiter must be/, { delimiter: "ab" }],
])("the reader's advice names a flag %#", (input, flags, options) => {
  expect(messagesFor(input, options)).toMatch(flags);
});

it("leaves the user's own text alone", () => {
  const message = 'Line 2, column "header: true": "set delimiter" is odd.';
  expect(inCommandTerms(message)).toBe(message);
});
