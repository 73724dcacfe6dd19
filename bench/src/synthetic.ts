import { seededRandom, Table } from "@ml/core";
import { indexes } from "@ml/core/authoring";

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

/**
 * Normal columns, of which up to 24 matter. Each output sums slopes, steps, waves and products of
 * pairs of them, with noise; the class is the greatest output.
 */
export function synthesise(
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
