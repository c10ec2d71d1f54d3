import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { duration, quote } from "@bridge-harness/system";
import { saveFile } from "@bridge-harness/system/files";
import { Conversation, conversationIn } from "@bridge-harness/workers";
import * as z from "zod/mini";
import { namesIn, readJson } from "../config/files.ts";
import { modelHeadless } from "../index.ts";
import type { AgentOptions } from "./options.ts";

export interface SavedSession {
  readonly id: string;
  readonly title: string;
  readonly tags: readonly string[];
  /** As `Date.now()`. */
  readonly usedAt: number;
  readonly file: string;
}

/** Kept beside the conversation, whose own file stays one that every release can read and rewrite. */
export interface Label {
  readonly title?: string;
  readonly tags?: readonly string[];
}

type Place = Pick<AgentOptions, "cwd" | "env">;

const label = z.object({ title: z.optional(z.string()), tags: z.optional(z.array(z.string())) });

export function idOf(file: string): string {
  return createHash("sha256").update(basename(file)).digest("hex").slice(0, 8);
}

export function readLabel(file: string): Promise<Label> {
  return readJson(`${file}.label`, label);
}

export async function relabel(file: string, change: Label): Promise<void> {
  await saveFile(`${file}.label`, JSON.stringify({ ...(await readLabel(file)), ...change }));
}

/** The file that `--resume` or `--continue` names, or a new one. */
export async function fileToOpen(options: AgentOptions): Promise<string> {
  if (options.resume !== undefined) return (await sessionCalled(options, options.resume)).file;
  const [latest] = options.continue ? await filesIn(options) : [];
  return latest?.file ?? conversationIn(options.cwd, options.env, options.continue ? "latest" : "new");
}

/** The folder's sessions that hold `text` in their title, tags or conversation. The last one used comes first. */
export async function findSessions(place: Place, text = ""): Promise<SavedSession[]> {
  const found: SavedSession[] = [];
  for (const { file, usedAt } of await filesIn(place)) {
    const { title, tags = [], said } = await contentOf(file);
    const searched = [title, ...tags.map((tag) => `#${tag}`), ...said];
    if (searched.some((each) => each.toLowerCase().includes(text.trim().toLowerCase()))) {
      found.push({ id: idOf(file), title, tags, usedAt, file });
    }
  }
  return found;
}

/** By its title, or the start of its id. */
export async function sessionCalled(place: Place, typed: string): Promise<SavedSession> {
  const name = typed.trim().toLowerCase();
  const found = (await findSessions(place)).filter(
    ({ id, title }) => id.startsWith(name) || title.toLowerCase() === name,
  );
  if (name && found.length === 1 && found[0]) return found[0];
  const cause =
    name && found.length > 1 ? `${quote(typed)} fits several sessions` : `there is no session ${quote(typed)}`;
  throw new BridgeError("INVALID_INPUT", `${cause} in ${place.cwd}. Take an id from /sessions or --sessions.`);
}

export function describeSession({ id, title, tags, usedAt }: SavedSession): string {
  const age = `${duration(Date.now() - usedAt)} ago`;
  return [id, age.padStart(7), title, ...tags.map((tag) => `#${tag}`)].join("  ");
}

export function describeSessions(sessions: readonly SavedSession[]): string {
  return sessions.map(describeSession).join("\n") || "No sessions were found.";
}

async function filesIn({ cwd, env }: Place): Promise<{ file: string; usedAt: number }[]> {
  const folder = dirname(await conversationIn(cwd, env, "new"));
  const files = (await namesIn(folder)).filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
  const dated = await Promise.all(
    files.map(async (file) => ({ file, usedAt: Math.floor((await stat(file)).mtimeMs) })),
  );
  return dated.sort((a, b) => a.usedAt - b.usedAt).reverse();
}

/** A damaged session is listed with what is wrong, and does not hide the others. */
async function contentOf(file: string): Promise<Label & { title: string; said: string[] }> {
  try {
    const [{ recent }, { title, tags }] = await Promise.all([Conversation.open(modelHeadless, file), readLabel(file)]);
    const said = recent.flatMap(({ prompt, answer }) => [prompt, answer]);
    return { title: title ?? said[0]?.replace(/\s+/g, " ").slice(0, 60) ?? "(no answer yet)", tags, said };
  } catch (error) {
    return { title: messageOf(error), said: [] };
  }
}
