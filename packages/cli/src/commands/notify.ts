import { settingsPath } from "@bridge-harness/connect/internal";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson, warn } from "../output.ts";

export function addNotifyCommands(program: Command): void {
  program
    .command("notify")
    .description("notifications of what needs you")
    .command("test")
    .description("send a test to the desktop, the URL and the command, and say what happened")
    .option("--json", "print one JSON array")
    .action(async ({ json }: { json?: boolean }) => {
      const [{ testNotifications }, { watchVariables }] = await Promise.all([
        import("@bridge-harness/notify"),
        import("@bridge-harness/keeper"),
      ]);
      const outcomes = await testNotifications(watchVariables(process.env));
      if (outcomes.length === 0 || outcomes.some(({ problem }) => problem)) process.exitCode = exitCodes.failed;
      if (outcomes.length === 0) {
        const remedy = `Set BRIDGE_NOTIFY_URL, or notify.url or notify.command in ${settingsPath(process.env)}`;
        warn(`Notifications have nowhere to go. ${remedy}. A Linux desktop needs notify-send.`);
      }
      if (json) return printJson(outcomes.map(({ target, problem }) => ({ target, ok: !problem, problem })));
      for (const { target, problem } of outcomes) await print(`${target}: ${problem ? `failed: ${problem}` : "sent"}`);
    });
}
