import { formatNumber } from "@ml/plot";
import type { MetricName } from "../training/scoreHeldOut.js";

export const METRICS: Readonly<Record<MetricName, { title: string; better: string }>> = {
  accuracy: { title: "Accuracy", better: "higher" },
  logLoss: { title: "Log loss", better: "lower" },
  rocAuc: { title: "ROC AUC", better: "higher" },
  rmse: { title: "RMSE", better: "lower" },
  r2: { title: "R²", better: "higher" },
};

/** An RMSE is in the target's units, and so of any size. The others have four decimals. */
export function formatScore(metric: MetricName, value: number | null | undefined): string {
  if (value === null || value === undefined) return "–";
  return metric === "rmse" ? formatNumber(value, 4) : value.toFixed(4).replace("-", "−");
}
