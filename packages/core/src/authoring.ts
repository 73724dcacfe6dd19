// What a package needs in order to add a learner or a kernel. Users of the library need none of it.
export { Design, type DesignRows, readDesign } from "./data/design.js";
export { matchDocuments, matchKeepingText, readDocuments } from "./data/documents.js";
export { matchFeatures, readFeatures, readMatrix } from "./data/features.js";
export { isNdArray } from "./data/matrix.js";
export { ndarrayCell } from "./data/ndarrayCells.js";
export type { RowReader } from "./data/rowReader.js";
export {
  columnInfo,
  compareLabels,
  describeColumn,
  findColumn,
  hasCategories,
  isFreeText,
  isLabel,
  isMissing,
  isUnnamedNumbers,
  schemaOf,
  UNSEEN,
  unnamedNumbers,
} from "./data/schema.js";
export { isSparse, takeCompressed } from "./data/sparseMatrix.js";
export { STORED_COLUMNS, type StoredColumn } from "./data/storedColumn.js";
export { tableOfEncoded } from "./data/table.js";
export { type Classes, readClasses, readNumbers, readVector, readWeights } from "./data/target.js";
export { dropUnusedLevels } from "./data/unusedLevels.js";
export {
  alignColumns,
  formatTable,
  formatValue,
  formatWarnings,
  printing,
  printingRows,
} from "./formatTable.js";
export {
  classifierMembers,
  classSchema,
  likeliestClasses,
  readKnownClasses,
  readTrainingClasses,
} from "./learner/classification.js";
export { type ClassWeight, classFactors, classTotals, classWeightRule } from "./learner/classWeights.js";
export {
  checkFitOptions,
  checkPredictOptions,
  defineLearner,
  type LearnerFactory,
  needsTarget,
  QUIETLY,
  reportProgress,
} from "./learner/defineLearner.js";
export {
  checkOptionNames,
  frozenCopy,
  isPlainObject,
  option,
  type Rule,
  type Rules,
  resolveOptions,
} from "./learner/options.js";
export { divideSamples, lossWeights, type Sample, type Samples } from "./learner/samples.js";
export type {
  FitClassifier,
  FitRegressor,
  FitTransform,
  FitTransformer,
  FitWithoutTarget,
} from "./learner/types.js";
export { readValidationSet } from "./learner/validationSet.js";
export { withMatchedRows } from "./learner/withMatchedRows.js";
export * from "./limits.js";
export { holdOut } from "./math/holdOut.js";
export { gather, gatherRows, indexes, roundUp } from "./math/indexes.js";
export { productError, sumError } from "./math/roundingErrors.js";
export { areFinite, extent, moments, powerOfTwoBelow, selectQuantile, sum } from "./math/statistics.js";
export { weighValues } from "./math/weighValues.js";
export { countOf, describeValue, listValues, messageOf } from "./messages.js";
export { foldLevel, foldName, nearestName, suggestName } from "./nearestName.js";
export { defineTransformer, type TransformerFactory } from "./preprocessing/defineTransformer.js";
export { type ColumnSummary, summarizeColumns } from "./preprocessing/summarizeColumns.js";
export { printable } from "./printable.js";
export { type Arena, ONE_TASK, UNCLEARED } from "./runtime/arena.js";
export type { TypedArray } from "./runtime/heap.js";
export { type Records, type Span, Struct } from "./runtime/heap.js";
export type { Kernel, KernelSource } from "./runtime/kernel.js";
export { threadsToUse, withArena } from "./runtime/lifetime.js";
export { memoryLimit, requireHeap, requireMemory, SMALL_HEAP_BYTES } from "./runtime/memoryLimit.js";
export { type NodePort, type NodeWorker, unrestrictedProcess } from "./runtime/platform.js";
export { type RowSource, rowsPerBlock, selectRows, streamRows } from "./runtime/streamRows.js";
export { checksumOf } from "./saving/checksum.js";
export {
  packArray,
  packSchema,
  parseSaved,
  requireSound,
  savedArray,
  savedClasses,
  savedDoubles,
  savedLabels,
  savedNumber,
  savedSchema,
  savedWarnings,
} from "./saving/fields.js";
export { type PackedNumbers, packNumbers, savedNumbers } from "./saving/packedNumbers.js";
export { saveModel } from "./saving/saveAndLoad.js";
