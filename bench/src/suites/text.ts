import { type CorpusSpec, withCorpusFile } from "../documents.js";
import { later, type Measurement } from "../measurement.js";
import { printHeader, printRow, ratioCell, SPEED_COLUMNS, speedCells } from "../report.js";
import { runPeer, runScript } from "../run.js";
import type { TextJob, VectorizerTimes } from "../scripts/text.js";
import type { Suite, SuiteOptions } from "./suite.js";

type Case = readonly [name: string, corpus: Partial<CorpusSpec>, job?: Partial<TextJob>];

const USUAL: CorpusSpec = { documents: 100_000, words: 30, alphabet: "English", classes: 2 };

const VECTORIZER_CASES: readonly Case[] = [
  ["100k × 30 words, TF-IDF", {}],
  ["100k × 30 words, TF-IDF, from a table", {}, { fromTable: true }],
  ["100k × 30 words, counts", {}, { vectorizer: "countVectorizer" }],
  ["100k × 30 words, TF-IDF with bigrams", {}, { options: { ngramRange: [1, 2] } }],
  ["100k × 30 words, hashing", {}, { vectorizer: "hashingVectorizer" }],
  ["100k × 30 French words, TF-IDF", { alphabet: "French" }],
  ["100k × 30 Russian words, TF-IDF", { alphabet: "Russian" }],
  ["100k × 30 Russian words, hashing", { alphabet: "Russian" }, { vectorizer: "hashingVectorizer" }],
  [
    "100k × 10 words, 2 to 4 characters",
    { words: 10 },
    { options: { analyzer: "char", ngramRange: [2, 4] } },
  ],
  [
    "100k × 10 words, 3 characters in words",
    { words: 10 },
    { options: { analyzer: "char_wb", ngramRange: [3, 3] } },
  ],
  [
    "2,000 × 1,000 words, stop words and minDf",
    { documents: 2000, words: 1000 },
    { options: { stopWords: "english", minDf: 3 } },
  ],
  ["1,000 × 10 words, TF-IDF", { documents: 1000, words: 10 }],
];

const BAYES_CASES: readonly Case[] = [
  ["100k sparse rows, 2 classes", {}, { bayes: "sparse" }],
  ["100k sparse rows, 20 classes", { classes: 20 }, { bayes: "sparse" }],
  ["1,000 sparse rows, 2 classes", { documents: 1000, words: 10 }, { bayes: "sparse" }],
  ["50k × 100 dense, 2 classes", { documents: 50_000 }, { bayes: "dense", options: { maxFeatures: 100 } }],
  [
    "50k × 100 dense, 20 classes",
    { documents: 50_000, classes: 20 },
    { bayes: "dense", options: { maxFeatures: 100 } },
  ],
];

/** Ours and scikit-learn's, on the same file of documents. */
function measure<Result>(
  [, corpus, changes]: Case,
  { threads, repeats, seed }: SuiteOptions,
): [Result, Result] {
  return withCorpusFile({ ...USUAL, ...corpus }, seed, (file) => {
    const job: TextJob = { file, vectorizer: "tfidfVectorizer", options: {}, threads, repeats, ...changes };
    return [runScript("scripts/text", job), runPeer("text", job)];
  });
}

function vectorizerCells(ours: VectorizerTimes, peer: VectorizerTimes): string[] {
  return [
    ratioCell(later(ours.fitTransform), later(peer.fitTransform)),
    ratioCell(ours.fitTransform[0], peer.fitTransform[0]),
    ratioCell(later(ours.apart), later(peer.fitTransform)),
    ratioCell(later(ours.oneRow), later(peer.oneRow)),
    ours.result === peer.result ? "same" : `${ours.result} / ${peer.result}`,
    [ours, peer].map(({ peakBytes }) => Math.round(peakBytes / 1e6)).join(" / "),
  ];
}

export const textSpeed: Suite = {
  name: "text",
  packages: ["text"],
  run(options) {
    const wanted = (cases: readonly Case[]) => cases.filter(([name]) => options.wants(name));
    printHeader(
      "Vectorisers: ours / scikit-learn. Our fit, then transform, is set against its fit_transform",
      [
        "Documents",
        "fitTransform",
        "First call",
        "fit, then transform",
        "One document",
        "Cells and their sum",
        "Peak MB",
      ],
    );
    for (const row of wanted(VECTORIZER_CASES))
      printRow([row[0], ...vectorizerCells(...measure<VectorizerTimes>(row, options))]);

    printHeader(
      "Naive Bayes on TF-IDF: ours / scikit-learn. Loss is the log loss in training",
      SPEED_COLUMNS,
    );
    for (const row of wanted(BAYES_CASES)) {
      const [ours, peer] = measure<Measurement>(row, options);
      printRow([row[0], ...speedCells(ours, [peer])]);
    }
  },
};
