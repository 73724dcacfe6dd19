// The special functions of @stdlib are spread over some 400 files, which take Node longer to load than most fits
// take to run. CommonJS can put that off until the first call, and bundlers still find the files.

type NumericFunction = (...inputs: (number | boolean)[]) => number;

/** One of the functions that a .cts file of this folder has a loader for. */
export function lazy(loaders: unknown, name: string): NumericFunction {
  let loaded: NumericFunction | undefined;
  return (...inputs) => {
    loaded ??= (loaders as Record<string, () => NumericFunction>)[name]();
    return loaded(...inputs);
  };
}
