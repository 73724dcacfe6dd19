export const origin = import.meta.url;
