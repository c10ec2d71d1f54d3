import type { Command } from "commander";

export function addDemoCommands(program: Command): void {
  program
    .command("demo")
    .description("watch two scripted agents wake each other; it needs no key and changes no settings")
    .action(async () => (await import("../demo/demo.ts")).demo());
}
