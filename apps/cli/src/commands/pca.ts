import type { Command } from "commander";

export function addPca(_program: Command): void {}
