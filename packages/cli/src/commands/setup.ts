import type { Command } from "commander";

export function addSetupCommands(program: Command): void {
  const actions = () => import("../setup.ts");
  const command = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .option("--project", "for the project in this folder, not for the user")
      .option("--dry-run", "show what would change, and change nothing")
      .option("--force", "also replace or remove what you have edited");

  command("setup [hosts...]", "connect hosts, or the adapter in a package; with no name, pick from those found")
    .option("--all", "every host that is found")
    .action(async (names, options) => (await actions()).setup(names, options));

  command(
    "uninstall [hosts...]",
    "remove what setup added; with no name, for every host, and stop what runs in the background",
  ).action(async (names, options) => (await actions()).uninstall(names, options));

  program
    .command("upgrade")
    .description("bring the hosts' copies and the background processes to this version, and name the agents to restart")
    .action(async () => (await import("../upgrade/upgrade.ts")).upgrade());

  command("skills [hosts...]", "install the agent-bridge skill alone; with no name, pick from the hosts found")
    .option("--all", "every host that is found")
    .option("--remove", "remove the skill instead")
    .action(async (names, options) => (await actions()).skills(names, options));
}
