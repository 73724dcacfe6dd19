import { seededRandom, Table } from "@ml/core";

/** A rising wave with normal noise of deviation 0.4, so no model can expect an RMSE below that. */
export function wave({ rows, seed }: { rows: number; seed: number }) {
  const random = seededRandom(seed);
  const x = Array.from({ length: rows }, () => 10 * random.uniform());
  const y = x.map((value) => Math.sin(value) + value / 5 + 0.4 * random.normal());
  return { X: Table.fromColumns({ x }), y };
}
