// How many workers the rest of a job deserves. Small jobs get none, and so pay nothing.
import { memoryLimit, threadsToUse } from "@ml/core/authoring";
import { processorMilliseconds } from "./platform.js";
import { hasIdleWorker } from "./workerPool.js";

/**
 * In milliseconds: how long to watch the pace, since the first tasks run before the JIT compiler has, and how
 * much work must then be left for each worker. A new worker has to load and compile the library all over again.
 */
const COLD = { watch: 150, share: 500 };
const WARM = { watch: 5, share: 20 };
/** Small jobs that have added up to this are taken for a large one, such as a loop of searches. */
const MILLISECONDS_ALONE_WORTH_A_WORKER = 1000;
/** So many cells, over all tasks, repay a worker whatever the learner. */
const CELLS_WORTH_A_WORKER = 5e7;
/** A thread holds its fold, and a fit takes up to three times its input. */
const COPIES_PER_THREAD = 4;

let millisecondsAlone = 0;

/** Watches one run of tasks, from its construction on. */
export class Staffing {
  readonly #start = performance.now();
  readonly #processorStart = processorMilliseconds();
  /** The first half of the watch, which does not count toward the pace. */
  #warmUp = { elapsed: 0, claimed: 0 };

  constructor(
    private readonly taskCount: number,
    private readonly cells: Float64Array,
  ) {}

  workersFor(claimed: number): number {
    const remaining = this.taskCount - claimed;
    const elapsed = performance.now() - this.#start;
    const { watch, share } =
      hasIdleWorker() || millisecondsAlone > MILLISECONDS_ALONE_WORTH_A_WORKER ? WARM : COLD;
    const knowsPace = claimed > 0 && elapsed >= watch;
    if (elapsed < watch / 2) this.#warmUp = { elapsed, claimed };
    const pace = (elapsed - this.#warmUp.elapsed) / Math.max(1, claimed - this.#warmUp.claimed);
    const byPace = knowsPace ? (pace * remaining) / share : 0;
    const bySize = (this.cells.length * remaining) / CELLS_WORTH_A_WORKER;
    const byMemory = memoryLimit() / (COPIES_PER_THREAD * this.cells.byteLength) - 1;
    const count = Math.floor(Math.min(Math.max(byPace, bySize), byMemory, remaining - 1));
    if (count < 1 || remaining >= threadsToUse()) return count;
    // With fewer tasks than cores, the kernels' own threads may keep more cores busy than workers could.
    const busyCores = (processorMilliseconds() - this.#processorStart) / elapsed;
    return knowsPace && busyCores < count + 1 ? count : 0;
  }

  finish(hadWorkers: boolean): void {
    millisecondsAlone = hadWorkers ? 0 : millisecondsAlone + performance.now() - this.#start;
  }
}
