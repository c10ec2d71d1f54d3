import { shell as claudeCode } from "@bridge-harness/claude-code/shell";
import { shell as cline } from "@bridge-harness/cline/shell";
import { shell as codex } from "@bridge-harness/codex/shell";
import { shell as gemini } from "@bridge-harness/gemini/shell";
import { shell as opencode } from "@bridge-harness/opencode/shell";
import { shell as qwen } from "@bridge-harness/qwen/shell";
import { type HostShell, inAgentShell as inShellOf } from "@bridge-harness/shell";
import { plainClients } from "./plain-clients.ts";

/** A command in the shell of one of these is never the person's, whether or not that host has joined. */
export const hostShells: readonly HostShell[] = [
  claudeCode,
  cline,
  codex,
  gemini,
  opencode,
  qwen,
  ...Object.values(plainClients),
];

/** Whether a model may be running this command, and reading what it prints. */
export function inAgentShell(env: NodeJS.ProcessEnv): Promise<boolean> {
  return inShellOf(env, hostShells);
}
