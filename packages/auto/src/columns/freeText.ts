// Recognises columns of prose. Like an identifier, prose seldom repeats; unlike one, it is made of words that do.
import type { Table } from "@ml/core";
import { sampleRows } from "../exploring/sampleRows.js";
import { countCells } from "./countCells.js";
import { isNamedLikeIdentifier } from "./identifiers.js";

const SAMPLED_TEXTS = 500;
/** A column with fewer different texts is a category, unless most of its rows have their own. */
const MANY_TEXTS = 100;
/** A column that is mostly empty needs so many texts, or a fold might have none to learn its terms from. */
const LEAST_SCATTERED_TEXTS = 20;
/** With fewer words on average a text is a label or a code. With more than the second, it is prose whatever they are. */
const LEAST_WORDS = 2.5;
const WORDS_OF_A_SENTENCE = 6;

/**
 * A run of letters with no digit or underscore beside it. One letter is no word to a vectoriser, so none here.
 * Scripts without spaces have a few letters to a word.
 */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,4}|(?<![\p{L}\p{M}\p{N}_])[\p{L}\p{M}]{2,}(?![\p{L}\p{M}\p{N}_])/gu;

function shareOf(words: readonly string[], test: (word: string) => boolean): number {
  return words.filter(test).length / words.length;
}

/** Whether the column is to be read word by word. */
export function holdsFreeText(table: Table, name: string): boolean {
  const { levels } = table.columns[table.columnNames.indexOf(name)];
  if (levels.length < 3 || levels.some((level) => typeof level !== "string")) return false;
  const { cellCount } = countCells(table, name);
  if (levels.length < MANY_TEXTS && levels.length <= cellCount / 2) return false;
  if (cellCount < Math.min(LEAST_SCATTERED_TEXTS, table.rowCount / 2)) return false;

  const texts = Array.from(sampleRows(levels.length, SAMPLED_TEXTS), (place) => levels[place] as string);
  // Paths, addresses on the web and UUIDs have letters between their punctuation, but no spaces.
  const isSpaced = (text: string) => /\s|[^\0-\u0dff]/.test(text);
  const words = texts.filter(isSpaced).flatMap((text) => text.match(WORD) ?? []);
  const meanWords = words.length / texts.length;
  if (meanWords >= WORDS_OF_A_SENTENCE) return true;
  if (meanWords < LEAST_WORDS || isNamedLikeIdentifier(name) || levels.length <= cellCount / 10) return false;
  // A few words that all have capitals are somebody's name.
  return shareOf(words, (word) => /^\p{Lu}\p{Ll}/u.test(word)) < 0.75;
}
