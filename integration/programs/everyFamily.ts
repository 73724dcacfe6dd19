// Fits, saves, loads and predicts with each family, on data whose answers are plain.
import { ucb } from "@ml/bandit";
import { kMeans } from "@ml/cluster";
import { loadModel, pipeline, standardScaler } from "@ml/core";
import { readCsv } from "@ml/data";
import { gradientBoostingClassifier, randomForestClassifier } from "@ml/ensemble";
import { lm, logisticRegression } from "@ml/linear";
import { knnClassifier } from "@ml/neighbors";
import { pca } from "@ml/pca";
import { svc } from "@ml/svm";
import { decisionTreeClassifier } from "@ml/tree";
import { gridSearch } from "@ml/validation";

const rounded = (value: number | null) => Number(value?.toFixed(6));

export async function useEveryFamily() {
  // Enough rows for a fit to start the workers, where there are any.
  const lines = Array.from(
    { length: 4000 },
    (_, row) => `${(row % 2) * 10 + (row % 5)},${row % 2 ? "high" : "low"}`,
  );
  const table = readCsv(`x,kind\n${lines.join("\n")}`);
  const [X, y] = [table.select("x"), table.column("kind")];
  const types = [
    decisionTreeClassifier,
    randomForestClassifier,
    gradientBoostingClassifier,
    logisticRegression,
    svc,
    knnClassifier,
  ] as const;
  const predicted = types.map((create) => {
    const model = pipeline({ scale: standardScaler(), model: create() }).fit(X, y);
    const copy = loadModel(JSON.stringify(model), [pipeline, standardScaler, ...types]);
    return copy.predict([{ x: 1 }, { x: 13 }]).join();
  });

  const bandit = ucb({ arms: ["poor", "good"] });
  for (let round = 0; round < 200; round++) {
    const arm = bandit.select();
    bandit.update(arm, Number(arm === "good"));
  }
  const points = [1, 3, 2, 5, 4, 6].map((y, x) => ({ x, y }));
  return {
    predicted,
    inertia: rounded(loadModel(JSON.stringify(kMeans({ nClusters: 2 }).fit(X)), [kMeans]).inertia),
    variance: rounded(
      loadModel(
        JSON.stringify(
          pca().fit([
            [1, 2],
            [2, 4],
            [3, 6],
          ]),
        ),
        [pca],
      ).explainedVariance[0],
    ),
    pValue: rounded(lm("y ~ x", points).summary().coefficients[1].pValue),
    bestScore: (await gridSearch(decisionTreeClassifier(), { maxDepth: [1, 2] }, X, y)).bestScore,
    arm: bandit.select(),
  };
}
