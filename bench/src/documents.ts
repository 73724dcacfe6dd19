// Made-up documents with the statistics of real ones: Zipf's law, short common words, capitals and punctuation.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "@ml/core";

export interface CorpusSpec {
  readonly documents: number;
  /** The mean number of words in a document. */
  readonly words: number;
  readonly alphabet: keyof typeof ALPHABETS;
  readonly classes: number;
}

/** A letter is drawn as often as it is listed. */
const ALPHABETS = {
  English: "eeeeeetttttaaaaoooiiinnnsssrrrhhlldcumfpgwybvk",
  French: "eeeeeessssaaaiiitttnnnrrruullodcpmvqfbgéééèàçê",
  Russian: "ооооееееаааииинннттссррввллкмдпуяыьгзбчйхжшю",
};
const DISTINCT_WORDS = 50_000;

function makeCorpus(spec: CorpusSpec, seed: number): { documents: string[]; labels: number[] } {
  const random = seededRandom(seed);
  const letters = ALPHABETS[spec.alphabet];
  const words = Array.from({ length: DISTINCT_WORDS }, (_, rank) => {
    const length =
      2 + random.integer(2 + Math.floor(Math.log(rank + 1))) + Number(rank > 30) + Number(rank > 500);
    return Array.from({ length }, () => letters[random.integer(letters.length)]).join("");
  });
  function drawWord(label: number): string {
    const rank = Math.floor(DISTINCT_WORDS ** random.uniform()) - 1;
    // One word in ten leans toward the document's class.
    return words[random.integer(10) === 0 ? (rank - (rank % spec.classes) + label) % DISTINCT_WORDS : rank];
  }
  function drawDocument(label: number): string {
    const pieces: string[] = [];
    for (let left = 1 + random.integer(2 * spec.words - 1), isFirst = true; left > 0; left--) {
      const word = drawWord(label);
      const stop = left === 1 ? "." : ([".", ","][random.integer(12)] ?? "");
      pieces.push((isFirst ? word[0].toUpperCase() + word.slice(1) : word) + stop);
      isFirst = stop === ".";
    }
    return pieces.join(" ");
  }
  const labels = Array.from({ length: spec.documents }, () => random.integer(spec.classes));
  return { documents: labels.map(drawDocument), labels };
}

/** Hands `use` a file with the corpus as JSON, for both sides to read. */
export function withCorpusFile<Result>(
  spec: CorpusSpec,
  seed: number,
  use: (file: string) => Result,
): Result {
  const folder = mkdtempSync(join(tmpdir(), "ml-bench-"));
  try {
    const file = join(folder, "corpus.json");
    writeFileSync(file, JSON.stringify(makeCorpus(spec, seed)));
    return use(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
