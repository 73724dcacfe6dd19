import { seededRandom, Table } from "@ml/core";

/** Two half circles that reach into each other, blurred by normal noise. No straight line parts them. */
export function moons({ rows, noise }: { rows: number; noise: number }) {
  const random = seededRandom(1);
  const y = Array.from({ length: rows }, (_, row) => (row % 2 ? "lower" : "upper"));
  const points = y.map((moon) => {
    const angle = Math.PI * random.uniform();
    const [x1, x2] =
      moon === "upper" ? [Math.cos(angle), Math.sin(angle)] : [1 - Math.cos(angle), 0.5 - Math.sin(angle)];
    return { x1: x1 + noise * random.normal(), x2: x2 + noise * random.normal() };
  });
  return { X: Table.fromRecords(points), y };
}
