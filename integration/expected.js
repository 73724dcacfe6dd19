/** What programs/everyFamily.ts must give. Each cluster has a variance of 2, and the p-value is R's. */
export const EVERY_FAMILY = {
  predicted: new Array(6).fill("low,high"),
  inertia: 8000,
  variance: 5,
  pValue: 0.018845,
  bestScore: 1,
  arm: "good",
};
