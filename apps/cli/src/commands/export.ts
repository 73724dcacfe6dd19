import type { Command } from "commander";

export interface ExportFlags {
  readonly onnx: string;
  readonly float32?: boolean;
  readonly byColumn?: boolean;
}

export function addExport(program: Command): void {
  program
    .command("export")
    .summary("write a model in the ONNX format")
    .description("Write a model as an ONNX file, for serving from Python or any other language.")
    .argument("<model>", "a saved model, or one of XGBoost's (JSON) or LightGBM's (text)")
    .requiredOption("--onnx <file>", "the file to write")
    .option("--float32", "take numbers in 32 bits, and not in 64")
    .option("--by-column", "have an input for each column, also if they all hold numbers")
    .action(async (model: string, flags: ExportFlags) => {
      const { exportModel } = await import("../export.js");
      await exportModel(model, flags);
    });
}
