import type { Command } from "commander";

export function addSpawnCommands(_program: Command): void {}
