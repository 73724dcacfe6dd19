import { Table } from "@ml/core";
import { readCsv } from "@ml/data";
import csv from "@observablehq/sample-datasets/cars.csv?raw";

const models = readCsv(csv)
  .toRecords()
  .filter((car) => Object.values(car).every((cell) => cell !== null));

/** The 392 cars that lack no measurement, from the years 1970 to 1982. */
export const cars = Table.fromRecords(
  models.map((car) => ({
    mpg: car["economy (mpg)"],
    cylinders: car.cylinders,
    displacement: car["displacement (cc)"],
    power: car["power (hp)"],
    weight: car["weight (lb)"],
    secondsTo60: car["0-60 mph (s)"],
    year: car.year,
  })),
);
