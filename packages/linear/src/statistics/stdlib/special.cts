module.exports = {
  incompleteBeta: () => require("@stdlib/math-base-special-betainc"),
  incompleteGamma: () => require("@stdlib/math-base-special-gammainc"),
  logGamma: () => require("@stdlib/math-base-special-gammaln"),
  studentQuantile: () => require("@stdlib/stats-base-dists-t-quantile"),
};
