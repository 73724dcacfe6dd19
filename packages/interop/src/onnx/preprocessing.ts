import type {
  ColumnInfo,
  ImputerModel,
  MinMaxScalerModel,
  OneHotEncoderModel,
  Schema,
  StandardScalerModel,
} from "@ml/core";
import { columnInfo, parseSaved, schemaOf } from "@ml/core/authoring";
import * as v from "valibot";
import {
  type Cells,
  codesByText,
  conform,
  designOf,
  indicators,
  isCategory,
  unseenAsMissing,
} from "./cells.js";
import type { Converter, Step } from "./converter.js";
import type { Graph, Value } from "./graph.js";

/** (x - origin) / unit + base, in the scalers' own order, so that a tree after them sees the same bits. */
function scale(
  graph: Graph,
  { value, schema }: Cells,
  origins: readonly number[],
  units: readonly number[],
  base = 0,
): Value {
  const forNumbers = (numberAt: (column: number) => number, otherwise: number) =>
    schema.columns.map((info, column) => (isCategory(info) ? otherwise : numberAt(column)));
  const centered = graph.subtract(
    value,
    forNumbers((column) => origins[column], 0),
  );
  const scaled = graph.divide(
    centered,
    forNumbers((column) => units[column], 1),
  );
  return graph.add(
    scaled,
    forNumbers(() => base, 0),
  );
}

export const standardScaler: Converter = {
  formatVersion: 1,
  convert(graph, cells, { model }) {
    const { mean, scale: deviations } = model as StandardScalerModel;
    return scale(graph, cells, mean, deviations);
  },
};

export const minMaxScaler: Converter = {
  formatVersion: 1,
  convert(graph, cells, { model, saved }) {
    const { dataMin, dataMax } = model as MinMaxScalerModel;
    const { low, high } = parseSaved(saved.state, { low: v.number(), high: v.number() });
    const units = dataMin.map((least, column) => (dataMax[column] - least || 1) / (high - low));
    return scale(graph, cells, dataMin, units, low);
  },
};

export const imputer: Converter = {
  formatVersion: 1,
  convert(graph, cells, { model }) {
    const { statistics, outputSchema } = model as ImputerModel;
    const fills = outputSchema.columns.map((info, column) =>
      Number(
        isCategory(info) ? codesByText(info.levels).get(String(statistics[column])) : statistics[column],
      ),
    );
    const { value } = conform(graph, cells, outputSchema);
    return graph.where(graph.op("IsNaN", [value]), fills, value);
  },
};

const categoriesOf = ({ model }: Step) => (model as OneHotEncoderModel).categories;

/** An encoder reads the columns that it encodes as categories, also if they hold numbers. */
function codedSchema(step: Step): Schema {
  const { columns, named } = step.model.schema;
  const coded = categoriesOf(step).map((levels, place) =>
    levels ? columnInfo(columns[place].name, "category", levels) : columns[place],
  );
  return schemaOf(coded, named);
}

export const oneHotEncoder: Converter = {
  formatVersion: 1,
  inputSchema: codedSchema,
  convert(graph, cells, step) {
    const { drop } = parseSaved(step.saved.state, { drop: v.nullable(v.picklist(["first", "ifBinary"])) });
    const drops = ({ levels }: ColumnInfo) =>
      drop === "first" || (drop === "ifBinary" && levels.length === 2);
    return indicators(graph, cells, (info, column) =>
      categoriesOf(step)[column] ? Number(drops(info)) : undefined,
    );
  },
};

export const ordinalEncoder: Converter = {
  formatVersion: 1,
  inputSchema: codedSchema,
  convert: (graph, { value }, step) => unseenAsMissing(graph, value, categoriesOf(step).map(Boolean)),
};

export const polynomialFeatures: Converter = {
  formatVersion: 1,
  convert(graph, cells, { saved }) {
    const { degree, interactionOnly, includeBias } = parseSaved(saved.state, {
      degree: v.number(),
      interactionOnly: v.boolean(),
      includeBias: v.boolean(),
    });
    // For each column after encoding, the first that may follow it in a product: never an indicator of the same category.
    const firstAfter: number[] = [];
    for (const info of cells.schema.columns) {
      const start = firstAfter.length;
      if (!isCategory(info)) firstAfter.push(start + Number(interactionOnly));
      else for (const _ of info.levels) firstAfter.push(start + info.levels.length);
    }
    const columns = [...firstAfter.keys()];
    const rows = designOf(graph, cells);
    const blocks = [rows];
    // The products of each degree are those of the degree before, times one more column.
    for (let lastFactors = columns; blocks.length < degree; ) {
      const earlier = lastFactors.flatMap((last, term) => columns.slice(firstAfter[last]).map(() => term));
      if (earlier.length === 0) break;
      lastFactors = lastFactors.flatMap((last) => columns.slice(firstAfter[last]));
      blocks.push(
        graph.multiply(graph.columns(blocks[blocks.length - 1], earlier), graph.columns(rows, lastFactors)),
      );
    }
    if (includeBias) blocks.unshift(graph.op("Pow", [graph.columns(rows, [0]), 0]));
    return graph.join(blocks);
  },
};
