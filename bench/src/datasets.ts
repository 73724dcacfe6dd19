import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Label, seededRandom } from "@ml/core";
import { holdOut, indexes, readClasses } from "@ml/core/authoring";
import { readCsv } from "@ml/data";
import { type Dataset, type SyntheticSpec, synthesise } from "./synthetic.js";

export type { SyntheticSpec };

/** Enough to make the same data again in another process. */
export type DatasetSpec = { readonly seed: number } & ({ readonly file: string } | SyntheticSpec);

export const realFolder = join(
  process.env.ML_SHARED || fileURLToPath(new URL("../../../shared", import.meta.url)),
  "data",
  "real",
);
export const hasRealData = existsSync(realFolder);

export const REAL_FILES: Readonly<Record<string, { target: string; regression?: true; drop?: string[] }>> = {
  "abalone.csv": { target: "Rings", regression: true },
  "adult.csv": { target: "income" },
  "ames_housing.tsv": { target: "SalePrice", regression: true, drop: ["Order", "PID"] },
  "bank.csv": { target: "y" },
  "breast_cancer.csv": { target: "target" },
  "california_housing.csv": { target: "median_house_value", regression: true },
  "concrete.csv": { target: "compressive_strength", regression: true },
  "diamonds.csv": { target: "price", regression: true },
  "digits.csv": { target: "digit" },
  "letter_recognition.csv": { target: "lettr" },
  "magic_gamma.csv": { target: "class" },
  "mammography.csv": { target: "class" },
  "penguins.csv": { target: "species" },
  "spambase.csv": { target: "spam" },
  "telco_churn.csv": { target: "Churn", drop: ["customerID"] },
  "titanic.csv": { target: "survived", drop: ["name"] },
  "winequality-red.csv": { target: "quality", regression: true },
  "winequality-white.csv": { target: "quality", regression: true },
};

/** Holds out a fifth of a file's rows, stratified for classes. */
function loadReal(file: string, seed: number): Dataset {
  const { target, regression, drop = [] } = REAL_FILES[file];
  const table = readCsv(readFileSync(join(realFolder, file)));
  const labels = regression ? undefined : readClasses<Label>(table.column(target), target);
  const y = Float64Array.from(labels?.codes ?? (table.column(target) as Float64Array));
  const { kept, heldOut } = holdOut(
    indexes(y.length),
    Math.round(y.length / 5),
    seededRandom(seed),
    labels?.codes,
  );
  const part = (rows: Int32Array) => ({
    X: table.drop(target, ...drop).take(rows),
    y: Float64Array.from(rows, (row) => y[row]),
  });
  return { classCount: labels?.classes.length ?? 0, training: part(kept), test: part(heldOut) };
}

export function loadDataset(spec: DatasetSpec): Dataset {
  return "file" in spec ? loadReal(spec.file, spec.seed) : synthesise(spec, spec.seed);
}

export function isRegression(spec: DatasetSpec): boolean {
  return "file" in spec ? REAL_FILES[spec.file].regression === true : spec.classes === 0;
}

export function describeDataset(spec: DatasetSpec): string {
  if ("file" in spec) return spec.file;
  const rows =
    spec.rows >= 1e6 ? `${spec.rows / 1e6}M` : spec.rows >= 1e3 ? `${spec.rows / 1e3}k` : spec.rows;
  const task = spec.classes === 0 ? "regression" : `${spec.classes} classes`;
  const extras = [spec.levels && `${spec.levels} levels`, spec.missingShare && "missing"].filter(Boolean);
  return [`${rows} × ${spec.columns}`, task, ...extras].join(", ");
}
