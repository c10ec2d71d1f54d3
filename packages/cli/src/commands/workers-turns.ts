import { basename } from "node:path";
import { BridgeError, defaultLimits } from "@bridge-harness/core";
import type { Permissions } from "@bridge-harness/headless";
import { loadSettings, Membership } from "@bridge-harness/kit";
import { modelHeadless } from "@bridge-harness/model";
import { bridgeTools, Conversation, conversationIn, invoke, runPromptLoop } from "@bridge-harness/workers";
import { findBackend, warnOfCaveats } from "../backends.ts";
import { exitCodes } from "../exit-codes.ts";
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

interface AgentFlags extends TurnFlags {
  readonly permissions: Permissions;
  readonly prompt?: string;
  readonly continue?: boolean;
  readonly name?: string;
  readonly json?: boolean;
}

function turnOptions({ model, system, timeout }: TurnFlags) {
  return { model, system, timeoutSeconds: timeout, env: process.env, signal: interruption() };
}

function promptOf(words: readonly string[]): Promise<string> {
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
}

export async function sidecar(flags: TurnFlags & { host: string; permissions: Permissions }): Promise<void> {
  const { host, permissions } = flags;
  const [backend, { serveSidecar }] = await Promise.all([findBackend(host), import("@bridge-harness/workers/sidecar")]);
  warnOfCaveats(backend, permissions);
  // A library's log line would otherwise land in the protocol.
  globalThis.console = new console.Console(process.stderr);
  await serveSidecar(backend, { ...turnOptions(flags), permissions, input: process.stdin, output: process.stdout });
}

export async function agent(flags: AgentFlags): Promise<void> {
  const { name, permissions, json } = flags;
  if (json && flags.prompt === undefined) throw new BridgeError("INVALID_INPUT", "--json needs a prompt. Add -p.");
  const prompt = flags.prompt === undefined ? undefined : await promptOf([flags.prompt]);
  const cwd = process.cwd();
  const file = await conversationIn(cwd, process.env, flags.continue ? "latest" : "new");
  const conversation = await Conversation.open(modelHeadless, file);
  const membership = new Membership({
    host: modelHeadless.name,
    conversation: basename(file),
    name,
    sendTool: "the send tool",
  });
  const join = () => membership.join();
  const options = {
    ...turnOptions(flags),
    cwd,
    permissions,
    tools: bridgeTools(join, { env: process.env, permissions }),
  };
  try {
    if (prompt === undefined) {
      if (!(await runPromptLoop(join(), conversation, options))) process.exitCode = exitCodes.failed;
    } else {
      const result = await conversation.prompt(prompt, options);
      await (json ? printJson(result) : print(result.content));
    }
  } finally {
    await membership.leave();
  }
}
