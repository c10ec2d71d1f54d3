import { loadSettings } from "@bridge-harness/connect/internal";
import { BridgeError, defaultLimits } from "@bridge-harness/core/internal";
import type { Environment, Permissions } from "@bridge-harness/headless";
import { cutShort, type InvokeOptions, invoke } from "@bridge-harness/workers";
import { findBackend, warnOfCaveats } from "../backends.ts";
import { interruption, textOf } from "../input.ts";
import { print, printJson } from "../output.ts";

export interface TurnFlags {
  readonly model?: string;
  readonly system?: string;
  readonly timeout?: number;
}

interface InvokeFlags extends TurnFlags {
  readonly program?: string;
  readonly env?: readonly string[];
  readonly maxOutputTokens?: number;
  readonly json?: boolean;
}

export function turnOptions({
  model,
  system,
  timeout,
}: TurnFlags): InvokeOptions & { env: Environment; signal: AbortSignal } {
  return { model, system, timeoutSeconds: timeout, env: process.env, signal: interruption() };
}

export function promptOf(words: readonly string[]): Promise<string> {
  return textOf(words, loadSettings(process.env).limits?.messageBytes ?? defaultLimits.messageBytes);
}

/** The error does not quote the text, which may be a key. */
function variableOf(assignment: string): [name: string, value: string] {
  const [, name, value = ""] = /^([^=\s]+)=(.*)$/s.exec(assignment) ?? [];
  if (name) return [name, value];
  throw new BridgeError("INVALID_INPUT", "--env takes NAME=VALUE, with no space in the name.");
}

export async function invokeHost(host: string, words: string[], flags: InvokeFlags): Promise<void> {
  const { program, maxOutputTokens } = flags;
  const env = { ...process.env, ...Object.fromEntries(flags.env?.map(variableOf) ?? []) };
  const backend = await findBackend(host);
  const result = await invoke(backend, await promptOf(words), { ...turnOptions(flags), program, env, maxOutputTokens });
  warnOfCaveats(backend, "none");
  await (flags.json ? printJson(result) : print(result.content));
  if (result.stopReason) throw new BridgeError("TURN_FAILED", cutShort(result.stopReason));
  if (!result.content.trim()) throw new BridgeError("TURN_FAILED", `${backend.name} gave an empty answer.`);
}

export async function sidecar(flags: TurnFlags & { host: string; permissions: Permissions }): Promise<void> {
  const { host, permissions } = flags;
  const [backend, { serveSidecar }] = await Promise.all([findBackend(host), import("@bridge-harness/workers/sidecar")]);
  warnOfCaveats(backend, permissions);
  // A library's log line would otherwise land in the protocol.
  globalThis.console = new console.Console(process.stderr);
  await serveSidecar(backend, { ...turnOptions(flags), permissions, input: process.stdin, output: process.stdout });
}
