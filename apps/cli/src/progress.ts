import type { TrainingProgress } from "@ml/auto";
import { countOf } from "@ml/core/authoring";
import { hasLiveLine, notify, showLiveLine } from "./terminal.js";

const BAR_WIDTH = 20;
const MILLISECONDS_BETWEEN_FRAMES = 80;
/** In a log, a long fit gets a line for each quarter, if this long has passed since the last. */
const MILLISECONDS_BETWEEN_LINES = 5000;

function describeStage({ stage, rowCount }: TrainingProgress): string {
  const rows = countOf(rowCount, "row");
  return {
    comparing: `Comparing models on ${rows}`,
    tuning: "Tuning the best of them",
    scoring: `Fitting on ${rows}, to score the rest`,
    final: `Fitting on all ${rows}`,
  }[stage];
}

/** A live line on a terminal, and a few plain lines elsewhere. */
export function progressReporter(): (progress: TrainingProgress) => void {
  let shown = { stage: "", time: 0, share: 0 };
  return (progress) => {
    const { stage, completed, total } = progress;
    const [time, share] = [performance.now(), completed / total];
    const isNewStage = stage !== shown.stage;
    const isDue = hasLiveLine
      ? time - shown.time >= MILLISECONDS_BETWEEN_FRAMES
      : time - shown.time >= MILLISECONDS_BETWEEN_LINES && share - shown.share >= 0.25;
    if (!isNewStage && !isDue) return;
    shown = { stage, time, share };

    if (hasLiveLine) {
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      showLiveLine(`${bar} ${completed}/${total}  ${describeStage(progress)}`);
    } else {
      notify(isNewStage ? `${describeStage(progress)}...` : `  ${completed} of ${total}`);
    }
  };
}
