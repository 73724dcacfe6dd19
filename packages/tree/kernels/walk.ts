export { ANSWERS_AT_ONCE } from "./predicting/answers";
export { LANES } from "./predicting/batch";
export { linkNodes } from "./predicting/nodes";
export { GROUPS_ABREAST, walkByAnswers, walkTrees } from "./predicting/walk";
