import { select, slider } from "../../ui/controls.js";
import { type Chapter, ladder, type Step } from "../step.js";
import type * as log from "../steps/log-regression.js";
import type * as multiple from "../steps/multiple-regression.js";
import type * as polynomial from "../steps/polynomial-regression.js";
import type * as simple from "../steps/simple-regression.js";
import type * as svr from "../steps/support-vector-regression.js";

const simpleRegression: Step<simple.Settings> = {
  id: "simple-regression",
  title: "Simple regression",
  summary: "The straight line closest to the points, and how sure it is.",
  method:
    "Least squares picks the line whose vertical distances to the points, the residuals, have the smallest sum of squares. R² is the share of the target's variance that the line explains. The confidence band says where the true line lies, and the prediction band where a new point will fall. If a line is the right shape, the residuals show no pattern.",
  experiment:
    "Add penguins. The confidence band closes in on the line, but the prediction band stays wide, because birds of one size still differ in mass.",
  controls: () => ({
    column: select("Predict mass from", [
      { value: "flipperLength", label: "Flipper length" },
      { value: "billLength", label: "Bill length" },
      { value: "billDepth", label: "Bill depth" },
    ]),
    rows: ladder("Penguins", [5, 10, 20, 40, 80, 160, 320], 40),
    interval: select("95% band", [
      { value: "confidence", label: "Confidence" },
      { value: "prediction", label: "Prediction" },
    ]),
  }),
};

const multipleRegression: Step<multiple.Settings> = {
  id: "multiple-regression",
  title: "Multiple regression",
  summary: "Many columns at once, pruned by backward elimination.",
  method:
    "With several columns, each coefficient is the change in the target for a step in that column while the others stay put. Its p-value is the chance of so large an estimate if the true one were 0. Backward elimination drops the column with the largest p-value and fits again, until all that remain are below the significance level. Those last p-values look better than they are, since the search chose them.",
  experiment:
    "At a level of 0.99, all six columns stay in this model of a car's miles per gallon. Lower it to the usual 0.05: the four whose intervals cross 0 go, and the adjusted R² is no worse.",
  controls: () => ({
    significance: ladder("Significance", [0.01, 0.05, 0.1, 0.25, 0.5, 0.99], 0.99),
  }),
};

const polynomialRegression: Step<polynomial.Settings> = {
  id: "polynomial-regression",
  title: "Polynomial regression",
  summary: "Bend the line, and meet overfitting.",
  method:
    "Give least squares the columns x, x², x³ and so on, and it fits a curve. Each further degree can only lower the error on the training rows, measured here as the root of the mean squared error, or RMSE. The error on new rows falls while the curve learns the shape, and rises once it starts to follow the noise. That is overfitting.",
  experiment:
    "Raise the degree until the curve wriggles between the points and the test error turns upward. Then add rows: more data supports a more flexible curve.",
  controls: () => ({
    degree: slider("Degree", { min: 1, max: 14, value: 5 }),
    rows: ladder("Training rows", [30, 40, 60, 100, 200, 400], 30),
  }),
};

const logRegression: Step<log.Settings> = {
  id: "log-regression",
  title: "Log regression",
  summary: "Logarithms turn growth and power laws into straight lines.",
  method:
    "Prices tend to vary by percentages, not by fixed amounts, and a logarithm turns percentages into even steps. A line in log(y) is exponential growth. A line in log(x) levels off. A line in both is a power law, whose exponent is the slope. In a good fit the residuals form an even band, and follow the diagonal of the Q-Q plot.",
  experiment:
    "Take the logarithms away. The plain line gives small diamonds a negative price, and its residuals fan out.",
  controls: () => ({
    response: select("Predict", ["log(price)", "price"]),
    term: select("From", ["log(carat)", "carat"]),
  }),
};

const supportVectorRegression: Step<svr.Settings> = {
  id: "support-vector-regression",
  title: "Support vector regression",
  summary: "A smooth curve that ignores small errors.",
  method:
    "SVR lays a tube around its curve, and errors of up to epsilon cost nothing. Only the rows on or outside the tube shape the curve: they are the support vectors. The curve is a sum of bumps, one on each of them. Gamma makes the bumps narrower, and C sets how hard the curve tries to reach the rows outside.",
  experiment:
    "Widen the tube, and see how few rows are enough to hold the curve. Then raise gamma and C together, until it chases single points.",
  controls: () => ({
    epsilon: slider("Epsilon", { min: 0.05, max: 1.5, step: 0.05, value: 0.5 }),
    C: ladder("C", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 3),
    gamma: ladder("Gamma", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 1),
  }),
};

export const regression: Chapter = {
  title: "Regression",
  steps: [simpleRegression, multipleRegression, polynomialRegression, logRegression, supportVectorRegression],
};
