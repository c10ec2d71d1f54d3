import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";

/**
 * Records that a host gave a running agent a new conversation, as `/clear` does. Resuming `next` later is then the
 * same agent as `first`, the conversation that it was created with.
 */
export function continueConversation(env: NodeJS.ProcessEnv, host: string, first: string, next: string): void {
  const origin = originOf(env, host, first);
  if (origin === originOf(env, host, next)) return;
  const path = pathOf(env, host, next);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, origin);
}

export function originOf(env: NodeJS.ProcessEnv, host: string, conversation: string): string {
  const path = pathOf(env, host, conversation);
  return (existsSync(path) && readFileSync(path, "utf8")) || conversation;
}

export function pathOf(env: NodeJS.ProcessEnv, host: string, conversation: string): string {
  return join(bridgeHome(env), "conversations", createHash("sha256").update(`${host}\0${conversation}`).digest("hex"));
}
