import { Table } from "@ml/core";
import { readCsv } from "@ml/data";
import csv from "@observablehq/sample-datasets/penguins.csv?raw";

const birds = readCsv(csv)
  .toRecords()
  .filter((bird) => Object.values(bird).every((cell) => cell !== null));

/** The 333 penguins that lack no measurement. Lengths are in millimetres, and mass in grams. */
export const penguins = Table.fromRecords(
  birds.map((bird) => ({
    species: bird.species,
    sex: String(bird.sex).toLowerCase(),
    billLength: bird.culmen_length_mm,
    billDepth: bird.culmen_depth_mm,
    flipperLength: bird.flipper_length_mm,
    mass: bird.body_mass_g,
  })),
);
