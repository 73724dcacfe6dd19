import { seededRandom, Table } from "@ml/core";

/** Round groups of 60 points each, whose centres lie on a sunflower's spiral, about 2 apart. */
export function blobs({ groups, spread }: { groups: number; spread: number }) {
  const random = seededRandom(2);
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const points = Array.from({ length: 60 * groups }, (_, row) => {
    const group = row % groups;
    const radius = 1.2 * Math.sqrt(group + 0.5);
    return {
      x1: radius * Math.cos(group * goldenAngle) + spread * random.normal(),
      x2: radius * Math.sin(group * goldenAngle) + spread * random.normal(),
    };
  });
  return Table.fromRecords(points);
}
