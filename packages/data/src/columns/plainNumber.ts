const ZERO = 48;
const PLUS = 43;
const MINUS = 45;

/** Up to 15 digits and these powers are exact in a double, so one division rounds correctly (Clinger 1990). */
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Whether the mark in a number such as 1.234 or 12,345 may as well separate thousands. */
export function couldBeThousands(text: string): boolean {
  return /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

function parseLongNumber(text: string, mark: string): number {
  if (mark === "," && text.includes(".")) return Number.NaN;
  const decimal = mark === "," ? text.replace(",", ".") : text;
  if (!DECIMAL.test(decimal)) return Number.NaN;
  const value = Number(decimal);
  const mayBeRounded = Math.abs(value) > Number.MAX_SAFE_INTEGER && !/e/i.test(text);
  return mayBeRounded || !Number.isFinite(value) ? Number.NaN : value;
}

/** A sign, digits, a decimal mark and an exponent as a number; NaN for anything else. The hot path. */
export function parsePlainNumber(text: string, mark: string): number {
  const markCode = mark.charCodeAt(0);
  const first = text.charCodeAt(0);
  let digits = 0;
  let digitCount = 0;
  let markPlace = -1;
  for (let place = first === MINUS || first === PLUS ? 1 : 0; place < text.length; place++) {
    const code = text.charCodeAt(place);
    if (code >= ZERO && code <= ZERO + 9 && digitCount < POWERS_OF_TEN.length - 1) {
      digits = digits * 10 + (code - ZERO);
      digitCount++;
    } else if (code === markCode && markPlace < 0) {
      markPlace = place;
    } else {
      return digitCount > 0 ? parseLongNumber(text, mark) : Number.NaN;
    }
  }
  if (digitCount === 0) return Number.NaN;
  const value = markPlace < 0 ? digits : digits / POWERS_OF_TEN[text.length - 1 - markPlace];
  return first === MINUS ? -value : value;
}
