import { once } from "node:events";
import { messageOf } from "@bridge-harness/core";
import { type Command, InvalidArgumentError } from "commander";
import { interruption } from "../input.ts";
import { print, warn } from "../output.ts";

export function addDashboardCommands(program: Command): void {
  program
    .command("dashboard")
    .description("watch the agents in a browser, and step in")
    .option("--port <number>", "the port on 127.0.0.1, or 0 for any free one", portNumber, 3888)
    .option("--no-open", "only print the address")
    .action(async ({ port, open }: { port: number; open: boolean }) => {
      const interrupted = once(interruption(), "abort");
      const { startDashboard } = await import("@bridge-harness/dashboard");
      const dashboard = await startDashboard({ port });
      await print(
        `${dashboard.url}\nAnyone on this machine with that address can read and write as you. Ctrl-C stops it.`,
      );
      if (open)
        dashboard.open().catch((error) => warn(`No browser was opened (${messageOf(error)}). Use the address.`));
      await interrupted;
      await dashboard.close();
    });
}

function portNumber(text: string): number {
  if (/^\s*\d+\s*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}
