export { switchRows } from "./linear/direction";
export { descend } from "./linear/newton";
export { OUTER_ROWS } from "./linear/rows";
