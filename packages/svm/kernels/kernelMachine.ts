export { CHUNK_POINTS, expand, packPoints, ROWS_PER_TASK } from "./similarity/expansion";
export { LINEAR, POINT_MULTIPLE, POLYNOMIAL, RADIAL, SIGMOID } from "./similarity/kernelFunction";
export { advance } from "./smo/advance";
export { serve } from "./smo/requests";
export { FINISHED, MAX_STAGES } from "./smo/state";
