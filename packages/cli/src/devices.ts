import {
  isPublicKey,
  keptDashboard,
  publicKeyOf,
  saveMachines,
  trustedMachines,
} from "@bridge-harness/connect/internal";
import { fold } from "@bridge-harness/core/internal";
import { invitationMinutes, Pairings } from "@bridge-harness/dashboard/internal";
import { BridgeError, printable, quote } from "@bridge-harness/system";
import { renderUnicodeCompact } from "uqr";
import { print, printJson, table } from "./output.ts";
import { seeToKeeper } from "./session.ts";

interface Device {
  readonly name: string;
  readonly kind: "browser" | "machine";
  readonly since: number;
}

const { env } = process;
const pairings = new Pairings(env);
const longestName = 64;

export async function pair(typed: string, { json }: { json?: boolean }): Promise<void> {
  const origin = keptDashboard(env)?.origin;
  if (!origin) {
    throw new BridgeError(
      "INVALID_INPUT",
      "the dashboard has no address yet. Run `bridge-harness dashboard keep URL`.",
    );
  }
  const name = freeName(typed);
  await seeToKeeper();
  const url = `${origin}/pair.html#${pairings.invite(name)}`;
  if (json) return printJson({ name, url });
  // White on black, whatever the terminal's own colours are.
  console.log(renderUnicodeCompact(url, { border: 3 }).replace(/^.+$/gm, "\u001b[97;40m$&\u001b[0m"));
  await print(
    `${url}\nScan or open it within ${invitationMinutes} minutes. It works once, and whoever uses it acts as you.`,
  );
}

export function key(): Promise<void> {
  return print(publicKeyOf(env));
}

export async function trust(typed: string, typedKey: string): Promise<void> {
  const [name, key, machines] = [freeName(typed), typedKey.trim(), trustedMachines(env)];
  if (!isPublicKey(key) || key === publicKeyOf(env)) {
    const remedy = "Run `bridge-harness device key` there, and give all that it prints";
    throw new BridgeError("INVALID_INPUT", `that is not the key of another machine. ${remedy}.`);
  }
  // Otherwise revoking one name would leave the machine trusted.
  const known = machines.find((machine) => machine.key === key);
  if (known) throw new BridgeError("NAME_TAKEN", `that machine is trusted already, as ${quote(known.name)}.`);
  saveMachines(env, [...machines, { name, key, since: Date.now() }]);
  await print(`This machine's agents now take mail and answers from ${name} as yours.`);
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const all = devices();
  if (json) return printJson(all);
  const rows = all.map(({ name, kind, since }) => [name, kind, new Date(since).toLocaleString()]);
  await print(rows.length > 0 ? table([["NAME", "KIND", "SINCE"], ...rows]) : "No device is paired or trusted.");
}

export async function revoke(typed: string): Promise<void> {
  const isIt = (name: string): boolean => fold(name) === fold(typed.trim());
  const wasPaired = pairings.revoke(isIt);
  const machines = trustedMachines(env);
  const others = machines.filter(({ name }) => !isIt(name));
  if (others.length < machines.length) saveMachines(env, others);
  else if (!wasPaired) {
    throw new BridgeError("INVALID_INPUT", `there is no device ${quote(typed)}. See \`bridge-harness device list\`.`);
  }
  await print(`Revoked ${typed.trim()}.`);
}

function devices(): Device[] {
  return [
    ...pairings.list().map(({ name, since }): Device => ({ name, kind: "browser", since })),
    ...trustedMachines(env).map(({ name, since }): Device => ({ name, kind: "machine", since })),
  ].sort((a, b) => a.since - b.since);
}

function freeName(typed: string): string {
  const name = printable(typed.trim().replace(/\s+/g, " "));
  if (!name || name.length > longestName) {
    throw new BridgeError("INVALID_INPUT", `a device's name has 1 to ${longestName} characters.`);
  }
  if (!devices().some((device) => fold(device.name) === fold(name))) return name;
  throw new BridgeError("NAME_TAKEN", `there is a device ${quote(name)}. Give another name, or revoke that one.`);
}
