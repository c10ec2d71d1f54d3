import type { Command } from "commander";
import { refuseInAgentShell } from "../session.ts";

const devices = (): Promise<typeof import("../devices.ts")> => import("../devices.ts");

export function addDeviceCommands(program: Command): void {
  const device = program
    .command("device")
    .description("the phones and the other machines that may act as you")
    .hook("preAction", () => refuseInAgentShell("device"));
  device
    .command("pair")
    .description("show a QR code that lets one browser into the kept dashboard")
    .argument("[name]", "what to list it as", "phone")
    .option("--json", "print one JSON object, with the link in place of the QR code")
    .action(async (name, flags) => (await devices()).pair(name, flags));
  device
    .command("key")
    .description("print this machine's public key, for `device trust` on another")
    .action(async () => (await devices()).key());
  device
    .command("trust")
    .description("take what another machine of yours signs as yours")
    .argument("<name>")
    .argument("<key>", "what `device key` prints there")
    .action(async (name, key) => (await devices()).trust(name, key));
  device
    .command("list")
    .description("list the paired browsers and the trusted machines")
    .option("--json", "print one JSON array")
    .action(async (flags) => (await devices()).list(flags));
  device
    .command("revoke")
    .description("shut one out at once")
    .argument("<name>")
    .action(async (name) => (await devices()).revoke(name));
}
