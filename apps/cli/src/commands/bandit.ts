import type { Command } from "commander";

export function addBandit(_program: Command): void {}
