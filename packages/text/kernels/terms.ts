// From the characters of a batch of documents to rows of counts, a step to each file.
export { recordTerms } from "./terms/census";
export { formTerms } from "./terms/ngrams";
export { splitCharacters, splitPaddedWords, splitWords } from "./terms/split";
export { ABSENT, addTerms, findTerms, indexTable, moveSlots, takeTerms } from "./terms/table";
export { hashTerms, renumberTerms, tallyRows } from "./terms/tally";
export { IDEOGRAPH, KIND_SHIFT, LETTER, MARK, OTHER, SPACE } from "./terms/tokens";
