// Every colour is of middling lightness, and amounts are shown by opacity, so that any background will do.

const PALETTE = [
  "#4285e4",
  "#e8862a",
  "#2fa36b",
  "#de4f66",
  "#9a6be0",
  "#1fadc2",
  "#c2a014",
  "#e07cc0",
  "#a1785a",
  "#86b030",
] as const;
const GOLDEN_ANGLE = 137.5;
const MOST_COLORS = 30;

export const BLUE = PALETTE[0];
export const ORANGE = PALETTE[1];
export const RED = PALETTE[3];
export const GREY = "#8b919b";
/** That of the surrounding text. */
export const INK = "currentColor";

export function colorOf(index: number): string {
  const place = index % MOST_COLORS;
  return PALETTE[place] ?? `hsl(${Math.round(place * GOLDEN_ANGLE) % 360},50%,${place % 2 ? 45 : 60}%)`;
}

/** The opacity for a share from 0 to 1. Text can still be read on the greatest. */
export const shade = (share: number) => 0.06 + 0.74 * share;
