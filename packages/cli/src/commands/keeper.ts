import type { Command } from "commander";

const actions = () => import("../keeping.ts");

export function addKeeperCommands(program: Command): void {
  const keeper = program
    .command("keeper")
    .description("the process that keeps this home's background processes running, and notifies you");
  keeper
    .command("status")
    .description("say whether it runs, and what it keeps")
    .option("--json", "print JSON")
    .action(async (flags) => (await actions()).status(flags));
  keeper
    .command("start")
    .description("start it and all that it keeps, with the keys in this shell")
    .action(async () => (await actions()).start());
  keeper
    .command("stop")
    .description("stop it and all that it keeps, until an agent or a command starts it again")
    .action(async () => (await actions()).stop());
  keeper
    .command("logs [name]")
    .description("print its log, or that of one process that it keeps")
    .action(async (name) => (await actions()).logs(name));
  keeper
    .command("install")
    .description("have systemd or launchd start it after a reboot")
    .action(async () => (await actions()).install());
  keeper
    .command("uninstall")
    .description("undo that")
    .action(async () => (await actions()).uninstall());
}
