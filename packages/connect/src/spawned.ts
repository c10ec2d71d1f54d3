// A spawned agent's identity comes from its environment, which a resumed conversation does not have. These notes lead
// from each of the two to the other.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";
import { readStored, saveFileSync } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { originOf, pathOf } from "./conversations.ts";

export interface SpawnedConversation {
  readonly id: string;
  readonly name: string;
  readonly host: string;
  /** The host's key for the one that the agent had open last. */
  readonly conversation: string;
}

const format: Format<SpawnedConversation> = {
  schema: z.object({ id: z.string(), name: z.string(), host: z.string(), conversation: z.string() }),
};

export function noteConversation(env: NodeJS.ProcessEnv, note: SpawnedConversation): void {
  for (const path of [byAgent(env, note.id), byConversation(env, note.host, note.conversation)]) {
    saveFileSync(path, toStored(format, note));
  }
}

export function conversationOfSpawned(env: NodeJS.ProcessEnv, id: string): SpawnedConversation | undefined {
  return read(byAgent(env, id));
}

export function spawnedWith(
  env: NodeJS.ProcessEnv,
  host: string,
  conversation: string,
): SpawnedConversation | undefined {
  return read(byConversation(env, host, conversation));
}

/** The agent is not brought back to that conversation, which still leads to the agent. */
export function leaveConversation(env: NodeJS.ProcessEnv, id: string): void {
  rmSync(byAgent(env, id), { force: true });
  noteTurn(env, id, false);
}

export function noteTurn(env: NodeJS.ProcessEnv, id: string, isUnderWay: boolean): void {
  if (isUnderWay) saveFileSync(turnMark(env, id), "", { fsync: false });
  else rmSync(turnMark(env, id), { force: true });
}

/** Of an agent that has ended, whether that cut a turn short. */
export function wasInTurn(env: NodeJS.ProcessEnv, id: string): boolean {
  return existsSync(turnMark(env, id));
}

function read(path: string): SpawnedConversation | undefined {
  return readStored(format, path);
}

function byAgent(env: NodeJS.ProcessEnv, id: string): string {
  return join(bridgeHome(env), "conversations", "spawned", `${encodeURIComponent(id)}.json`);
}

function turnMark(env: NodeJS.ProcessEnv, id: string): string {
  return `${byAgent(env, id)}.in-turn`;
}

function byConversation(env: NodeJS.ProcessEnv, host: string, conversation: string): string {
  return `${pathOf(env, host, originOf(env, host, conversation))}.json`;
}
