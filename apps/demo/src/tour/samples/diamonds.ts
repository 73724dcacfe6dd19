import { seededRandom } from "@ml/core";
import { readCsv } from "@ml/data";
import csv from "@observablehq/sample-datasets/diamonds.csv?raw";

const all = readCsv(csv);
const shuffledRows = seededRandom(0).shuffle(Array.from({ length: all.rowCount }, (_, row) => row));

/** 600 of the diamonds, drawn at random. Prices are in US dollars. */
export const diamonds = all.select("carat", "price").take(shuffledRows.slice(0, 600));
