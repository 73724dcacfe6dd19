import type { Command } from "commander";

export function addLm(_program: Command): void {}
