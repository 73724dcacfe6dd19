export const PLACEHOLDER: i32 = 0;
