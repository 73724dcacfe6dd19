import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Label, seededRandom, Table } from "@ml/core";
import { holdOut, indexes, readClasses } from "@ml/core/authoring";
import { readCsv } from "@ml/data";

/** Enough to make the same data again in another process. */
export type DatasetSpec = { readonly seed: number } & ({ readonly file: string } | SyntheticSpec);

export interface SyntheticSpec {
  readonly rows: number;
  readonly columns: number;
  /** 0 for regression. */
  readonly classes: number;
  /** Makes the last quarter of the columns categories with this many levels. */
  readonly levels?: number;
  readonly missingShare?: number;
  /** Default: as many as for training, up to 100,000. */
  readonly testRows?: number;
}

export interface Part {
  readonly X: Table;
  /** For classes, their numbers. */
  readonly y: Float64Array;
}

export interface Dataset {
  readonly classCount: number;
  readonly training: Part;
  readonly test: Part;
}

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

/**
 * Normal columns, of which up to 24 matter. Each output sums slopes, steps, waves and products of
 * pairs of them, with noise; the class is the greatest output.
 */
function synthesise(
  { rows, columns, classes, levels, missingShare = 0, testRows = Math.min(100_000, rows) }: SyntheticSpec,
  seed: number,
): Dataset {
  const random = seededRandom(seed);
  const firstCategory = levels ? columns - Math.ceil(columns / 4) : columns;
  const levelEffects = Array.from({ length: levels ?? 0 }, random.normal);
  const informative = random.shuffle(indexes(columns)).slice(0, 24);
  const shapes = [
    (a: number) => a,
    (a: number) => Math.sign(a - 0.3),
    (a: number) => Math.sin(2 * a),
    (a: number, b: number) => a * b,
  ];
  const outputs = Array.from({ length: Math.max(1, classes) }, () =>
    Array.from({ length: 16 }, (_, term) => ({
      shape: shapes[term % shapes.length],
      weight: random.normal(),
      a: informative[random.integer(informative.length)],
      b: informative[random.integer(informative.length)],
    })),
  );

  function part(rowCount: number): Part {
    const cells = Array.from({ length: columns }, () => new Float64Array(rowCount));
    const effects = new Float64Array(columns);
    const y = new Float64Array(rowCount).map((_, row) => {
      for (let column = 0; column < columns; column++) {
        const value = column < firstCategory ? random.normal() : random.integer(levelEffects.length);
        effects[column] = column < firstCategory ? value : levelEffects[value];
        cells[column][row] = missingShare > 0 && random.uniform() < missingShare ? Number.NaN : value;
      }
      const scores = outputs.map((terms) =>
        terms.reduce(
          (score, { shape, weight, a, b }) => score + weight * shape(effects[a], effects[b]),
          random.normal(),
        ),
      );
      return classes === 0 ? scores[0] : scores.indexOf(Math.max(...scores));
    });
    const X = Table.fromColumns(
      cells.map((values, column) => ({
        name: `x${column}`,
        values:
          column < firstCategory ? values : Array.from(values, (level) => (level >= 0 ? `L${level}` : null)),
      })),
    );
    return { X, y };
  }
  return { classCount: classes, training: part(rows), test: part(testRows) };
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
