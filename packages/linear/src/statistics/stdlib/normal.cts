// Apart from the rest, since predicting with the probit link needs it.
module.exports = {
  cdf: () => require("@stdlib/stats-base-dists-normal-cdf"),
  quantile: () => require("@stdlib/stats-base-dists-normal-quantile"),
};
