import { Table } from "@ml/core";
import { expect, test } from "vitest";
import { loadAnyModel, modelFamilies, planTraining, trainModel } from "../src/index.js";

const records = Array.from({ length: 300 }, (_, row) => {
  const [size, colour] = [row % 10, ["red", "blue", "green"][row % 3]];
  return {
    size: row % 50 === 49 ? null : size,
    colour,
    kind: size < 5 ? "small" : "large",
    price: size * 2.5 + (colour === "red" ? 10 : 0),
  };
});
const table = Table.fromRecords(records);

test.each(modelFamilies.map((family) => [family.name, family]))(
  "%s learns classes and numbers, and its models load",
  (name, family) => {
    for (const [target, other] of [
      ["kind", "price"],
      ["price", "kind"],
    ]) {
      const train = () => trainModel(planTraining(table, { target, drop: [other] }), { model: name });
      if (!family[target === "kind" ? "classification" : "regression"]) {
        expect(train).toThrow(/predicts (classes|numbers), and the target/);
        continue;
      }
      const { model } = train();
      const [predicted] = loadAnyModel(JSON.stringify(model)).predict([{ size: 8, colour: "red" }]);
      if (target === "kind") expect(predicted).toBe("large");
      else expect(Math.abs(predicted - 30)).toBeLessThan(3);
    }
  },
  60_000,
);
