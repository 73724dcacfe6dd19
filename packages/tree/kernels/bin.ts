export { assignBins, BINNED_ROWS } from "./binning/assignBins";
export { findCuts, MAX_BINS, SORT_COUNTS } from "./binning/findCuts";
