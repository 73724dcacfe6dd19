import { kMeans } from "@ml/cluster";
import { loadModel } from "@ml/core";

const model = kMeans({ nClusters: 2 }).fit([[0], [1], [10], [11]]);
const labels: Int32Array = loadModel(JSON.stringify(model), [kMeans]).predict([[2], [0], [9]]);
console.log(
  JSON.stringify({ inertia: model.inertia, together: [labels[0] === labels[1], labels[0] === labels[2]] }),
);

// @ts-expect-error Options are checked.
export const misspelt = () => kMeans({ clusters: 2 });
