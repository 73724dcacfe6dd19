// For the .cts files. Vite passes those on without removing types, so they can have none of their own.
declare const module: { exports: object };
declare function require(name: string): unknown;
