/** Follows the validation loss from round to round. */
export class EarlyStopping {
  /** The number of rounds with which the loss was least. */
  bestRound = 0;
  #bestLoss = Infinity;
  #roundsWithoutProgress = 0;

  constructor(
    private readonly patience: number,
    private readonly tolerance: number,
  ) {}

  /** Records the loss after `round` rounds, and gives whether to stop. */
  shouldStop(round: number, loss: number): boolean {
    const progressed = round === 1 || loss < this.#bestLoss * (1 - this.tolerance);
    this.#roundsWithoutProgress = progressed ? 0 : this.#roundsWithoutProgress + 1;
    if (round === 1 || loss < this.#bestLoss) {
      this.bestRound = round;
      this.#bestLoss = loss;
    }
    return this.#roundsWithoutProgress >= this.patience;
  }
}
