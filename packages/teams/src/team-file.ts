import { readFile, stat, writeFile } from "node:fs/promises";
import { agentName, BridgeError, messageOf } from "@bridge-harness/core/internal";
import { hasCode, quote } from "@bridge-harness/system";
import { describeIssue, parseTypedJson, typedKey } from "@bridge-harness/system/json";
import * as z from "zod/mini";

export interface TeamMember {
  readonly name: string;
  /** The host. */
  readonly cli: string;
  readonly role?: string;
  readonly model?: string;
  readonly tasks: readonly string[];
  readonly worktree?: boolean;
  readonly worker?: boolean;
}

export interface Team {
  readonly name: string;
  readonly project?: string;
  /** For a team that works unattended. */
  readonly hopLimit?: number;
  readonly agents: readonly TeamMember[];
}

const largestFile = 1024 * 1024;
const text = z.string().check(z.trim(), z.minLength(1));

const member = z.strictObject({
  name: text,
  cli: text,
  role: z.optional(z.string().check(z.trim(), z.maxLength(200))),
  model: z.optional(text),
  tasks: z.optional(z.union([text, z.array(text)])),
  worktree: z.optional(z.boolean()),
  worker: z.optional(z.boolean()),
});

const team = z.strictObject({
  name: text,
  project: z.optional(text),
  hopLimit: z.optional(z.int().check(z.gte(1))),
  agents: z.array(member),
});

export async function readTeam(path: string): Promise<Team> {
  return parseTeam(await readText(path), path);
}

/** Refuses to overwrite a file. */
export async function createTeam(path: string, name: string): Promise<void> {
  const source = `{
  "name": ${JSON.stringify(name)},
  // Each agent: { "name": "reviewer", "cli": "codex", "role": "Reviews changes", "tasks": ["Review src/"] }
  "agents": []
}
`;
  parseTeam(source, path);
  await writeFile(path, source, { flag: "wx" }).catch((error: unknown) => {
    throw hasCode(error, "EEXIST") ? invalid(`${path} exists already. Edit it, or name another file.`) : error;
  });
}

/** Keeps the file's comments and order. */
export async function addToTeam(path: string, added: TeamMember): Promise<void> {
  const before = await readText(path);
  parseTeam(before, path);
  const { appendJsonItem } = await import("@bridge-harness/install/internal");
  const after = appendJsonItem(before, [typedKey(before, "agents")], { ...added });
  parseTeam(after, path);
  await (await import("write-file-atomic")).default(path, after);
}

async function readText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > largestFile) throw new Error("it is larger than 1 MiB");
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if (hasCode(error, "ENOENT")) throw invalid(`there is no ${path}. Make one with \`bridge-harness team init\`.`);
    throw invalid(`cannot read ${path}: ${messageOf(error)}.`);
  }
}

function parseTeam(source: string, path: string): Team {
  const keys = [...Object.keys(team.shape), ...Object.keys(member.shape)];
  const result = team.safeParse(parseTypedJson(source, path, keys, "INVALID_TEAM"));
  if (!result.success) throw invalid(`in ${path}, ${describeIssue(result.error)}.`);
  const names = new Set<string>();
  const agents = result.data.agents.map((agent, index): TeamMember => {
    try {
      const name = agentName(agent.name);
      if (names.size === names.add(name).size) throw invalid(`${quote(name)} is in the team twice.`);
      return { ...agent, name, cli: agent.cli.toLowerCase(), tasks: [agent.tasks ?? []].flat() };
    } catch (error) {
      throw invalid(`in ${path}, agents[${index}].name: ${error instanceof BridgeError ? error.detail : error}`);
    }
  });
  return { ...result.data, agents };
}

function invalid(detail: string): BridgeError {
  return new BridgeError("INVALID_TEAM", detail);
}
