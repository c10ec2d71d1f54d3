import { once } from "node:events";
import { isLoopback } from "@bridge-harness/connect/internal";
import { messageOf } from "@bridge-harness/core";
import { type Command, InvalidArgumentError } from "commander";
import { interruption } from "../input.ts";
import { certificateOf, hostAndPort, type ListenFlags } from "../listening.ts";
import { print, warn } from "../output.ts";
import { refuseInAgentShell } from "../session.ts";
import { startSupervisor } from "../supervisor.ts";

export function addDashboardCommands(program: Command): void {
  const dashboard = program
    .command("dashboard")
    .description("watch the agents in a browser, and step in")
    .hook("preAction", () => refuseInAgentShell("dashboard"))
    .option("--port <number>", "the port on 127.0.0.1, or 0 for any free one", portNumber, 3888)
    .option("--no-open", "only print the address")
    .action(async ({ port, open }: { port: number; open: boolean }) => {
      const interrupted = once(interruption(), "abort");
      const { startDashboard } = await import("@bridge-harness/dashboard");
      const dashboard = await startDashboard({ port, startSupervisor });
      await print(
        `${dashboard.url}\nAnyone on this machine with that address can read and write as you. Ctrl-C stops it.`,
      );
      if (open)
        dashboard.open().catch((error) => warn(`No browser was opened (${messageOf(error)}). Use the address.`));
      await interrupted;
      await dashboard.close();
    });
  dashboard
    .command("keep")
    .description("keep it running for your phone, behind your tunnel or with your certificate")
    .argument("<url>", "the https:// address that the phone opens")
    .option("--listen <host:port>", "default: 127.0.0.1:3889, or with a certificate 127.0.0.1 and the address's port")
    .option("--tls-cert <file>", "the certificate chain, as PEM")
    .option("--tls-key <file>", "its private key")
    .action(keep);
  dashboard
    .command("stop")
    .description("stop keeping it; pairings stay")
    .action(async () => {
      const { dropDashboard } = await import("@bridge-harness/dashboard/internal");
      await print((await dropDashboard(process.env)) ? "Stopped the dashboard." : "The dashboard is not being kept.");
    });
}

async function keep(url: string, flags: Partial<ListenFlags>): Promise<void> {
  const wish = {
    url,
    listen: flags.listen === undefined ? undefined : hostAndPort(flags.listen),
    tls: certificateOf(flags),
  };
  const { keepDashboard } = await import("@bridge-harness/dashboard/internal");
  const { origin, host, port, tls } = await keepDashboard(process.env, wish);
  const place = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  await print(`The keeper runs the dashboard for ${origin}, on ${place}.`);
  if (!tls) await print(`Point your tunnel at http://${place}.`);
  else if (isLoopback(host))
    await print(`Only this machine reaches that. For your network, add --listen 0.0.0.0:${port}.`);
  await print("Pair a phone with `bridge-harness device pair`.");
}

function portNumber(text: string): number {
  if (/^\s*\d+\s*$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}
