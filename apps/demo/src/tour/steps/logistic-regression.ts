import { Table } from "@ml/core";
import { glm } from "@ml/linear";
import { confusionPlot, fitPlot } from "@ml/plot";
import { accuracy, confusionMatrix, rocAuc, trainTestSplit } from "@ml/validation";
import type { Outcome, Sizes } from "../outcome.js";
import { penguins } from "../samples/penguins.js";

export type Settings = { column: string; threshold: number };

export function run({ column, threshold }: Settings, { half }: Sizes): Outcome {
  const adelie = Table.fromRecords(penguins.toRecords().filter((bird) => bird.species === "Adelie"));
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(adelie, adelie.column("sex"), { testSize: 0.4 });
  const model = glm(`sex ~ ${column}`, XTrain, { family: "binomial" });

  // The model gives the probability of the second class, which is "male".
  const probabilities = model.predict(XTest);
  const predicted = Array.from(probabilities, (p) => (p >= threshold ? "male" : "female"));
  const isMale = Array.from(yTrain, (sex) => Number(sex === "male"));

  return {
    figures: { "Test accuracy": accuracy(yTest, predicted), "Area under ROC": rocAuc(yTest, probabilities) },
    charts: [
      fitPlot(model, XTrain.select(column), isMale, { yLabel: "probability of male", ...half }),
      confusionPlot(confusionMatrix(yTest, predicted), { title: "The test rows", ...half }),
    ],
    printout: String(model.summary()),
  };
}
