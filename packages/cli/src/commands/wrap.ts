import type { Command } from "commander";

export function addWrapCommands(_program: Command): void {}
