import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { permissionLevels } from "@bridge-harness/headless/internal";
import { bridgeHome } from "@bridge-harness/system";
import { readIfThere, readStored, saveFile } from "@bridge-harness/system/files";
import { type Format, fromStored, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import type { MemberLaunch } from "./members.ts";
import type { Team } from "./team-file.ts";

/** A team as the person last started it. It lies in their home, where a member that edits its worktree cannot reach. */
export interface TeamRecord {
  readonly name: string;
  /** That of the team file. */
  readonly folder: string;
  /** The digest is of what the file said. */
  readonly file?: { readonly path: string; readonly digest: string };
  readonly project: string;
  readonly into?: string;
  readonly members: readonly MemberLaunch[];
  /** Of the shell that started it: the variables that are no secret, and the names of the others. */
  readonly shell?: { readonly open: Readonly<Record<string, string>>; readonly others: readonly string[] };
  /** Those who have left the file since, and may still be running. */
  readonly former?: readonly string[];
  /** The last `team run`, until the team is taken down. Tasks that ended up to the time `after` are not its own. */
  readonly run?: { readonly after: number; readonly startedAt?: number };
}

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const flag = z.optional(z.boolean());

const membership = z.object({
  team: z.string(),
  duty: z.enum(["lead", "work", "read"]),
  briefing: z.string(),
  permissions: z.optional(z.enum(permissionLevels)),
  acp: text,
  ask: flag,
  args: texts,
  env: texts,
  into: text,
  setup: text,
  check: text,
  readable: texts,
});

const format: Format<TeamRecord> = {
  schema: z.object({
    name: z.string(),
    folder: z.string(),
    file: z.optional(z.object({ path: z.string(), digest: z.string() })),
    project: z.string(),
    into: text,
    members: z.array(
      z.object({
        name: z.string(),
        host: z.string(),
        role: text,
        model: text,
        worktree: flag,
        worker: flag,
        hopLimit: z.optional(z.int()),
        membership,
      }),
    ),
    shell: z.optional(z.object({ open: z.record(z.string(), z.string()), others: z.array(z.string()) })),
    former: texts,
    run: z.optional(z.object({ after: z.number(), startedAt: z.optional(z.number()) })),
  }),
};

export type Which = Pick<TeamRecord, "name" | "folder">;

export function readTeamRecord(env: NodeJS.ProcessEnv, team: Which): TeamRecord | undefined {
  const path = pathOf(env, team);
  const stored = readIfThere(path);
  return stored === undefined ? undefined : fromStored(format, stored, path);
}

export function readTeamRecords(env: NodeJS.ProcessEnv): TeamRecord[] {
  const folder = join(bridgeHome(env), "teams");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.flatMap((name) => readStored(format, join(folder, name)) ?? []);
}

export function digestOfTeam(team: Team): string {
  return createHash("sha256").update(JSON.stringify(team)).digest("hex");
}

export function saveTeamRecord(env: NodeJS.ProcessEnv, record: TeamRecord): Promise<void> {
  return saveFile(pathOf(env, record), toStored(format, record));
}

export function everyMemberOf(record: TeamRecord | undefined): string[] {
  return [...(record?.members.map(({ name }) => name) ?? []), ...(record?.former ?? [])];
}

/** Differs for each team, folder and home. */
export function teamKey(env: NodeJS.ProcessEnv, { name, folder }: Which): string {
  return createHash("sha256")
    .update([bridgeHome(env), folder, name].join("\0"))
    .digest("hex")
    .slice(0, 12);
}

function pathOf(env: NodeJS.ProcessEnv, team: Which): string {
  return join(bridgeHome(env), "teams", `${teamKey(env, team)}.json`);
}
