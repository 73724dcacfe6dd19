/** Functions that run in a worker. Each takes one input, and may report progress as it goes. */
export type Jobs = Record<string, (input: never, report: (progress: unknown) => void) => unknown>;

export interface Request {
  readonly id: number;
  readonly name: string;
  readonly input: unknown;
}

export interface Reply {
  readonly id: number;
  readonly kind: "progress" | "result" | "error";
  readonly value: unknown;
}
