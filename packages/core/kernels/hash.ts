/** A number in [0, 1) that looks random, and depends only on the seed and the index: SplitMix64's output function. */
export function uniformAt(seed: u32, index: i32): f64 {
  let bits = (((<u64>seed) << 32) | <u64>index) * join(0x9e3779b9, 0x7f4a7c15);
  bits = (bits ^ (bits >>> 30)) * join(0xbf58476d, 0x1ce4e5b9);
  bits = (bits ^ (bits >>> 27)) * join(0x94d049bb, 0x133111eb);
  return <f64>(<i64>((bits ^ (bits >>> 31)) >>> 11)) / 9007199254740992.0;
}

function join(high: u32, low: u32): u64 {
  return ((<u64>high) << 32) | <u64>low;
}
