import { readFile, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { agentName, BridgeError, messageOf } from "@bridge-harness/core/internal";
import { anyAgentName, type Permissions, permissionLevels } from "@bridge-harness/headless/internal";
import { fitsReviewer, reviewersIn } from "@bridge-harness/landing/reviewers";
import { hasCode, quote } from "@bridge-harness/system";
import { rewriteFile } from "@bridge-harness/system/files";
import { describeIssue, parseTypedJson, typedKey } from "@bridge-harness/system/json";
import type { Amount } from "@bridge-harness/usage/internal";
import * as z from "zod/mini";
import { type AvailableHost, proposeTeam } from "./proposal.ts";

export interface TeamMember {
  readonly name: string;
  /** The host. */
  readonly cli: string;
  /** In place of a host, the command of any agent that serves the Agent Client Protocol. It is a worker. */
  readonly acp?: string;
  readonly role?: string;
  readonly model?: string;
  readonly tasks: readonly string[];
  readonly worktree?: boolean;
  readonly worker?: boolean;
  /** It is given the goal, and makes tasks of it. */
  readonly lead?: boolean;
  /** Added to its briefing. */
  readonly instructions?: string;
  /** What it may do with no dialog. Default: as its host's settings say, or `read` for a worker. */
  readonly permissions?: Permissions;
  /** A worker asks its person about a command that its permissions do not cover. */
  readonly ask?: boolean;
  /** Added to its host's command line. */
  readonly args?: readonly string[];
  /** `NAME` passes a variable on, and `NAME=VALUE` sets one. */
  readonly env?: readonly string[];
  readonly budget?: Amount;
}

/** How the tasks of members with a worktree land. */
export interface TeamWork {
  /** The landing branch. Default: `team/NAME`. */
  readonly into?: string;
  readonly setup?: string;
  readonly check?: string;
  /** An agent, `role:NAME` or `user`; or a list of these, who must all approve. */
  readonly review?: string | readonly string[];
  readonly remote?: string;
}

export interface Team {
  readonly name: string;
  readonly project?: string;
  /** What `team run` gives the lead, unless it is given another. */
  readonly goal?: string;
  readonly work?: TeamWork;
  /** For a team that works unattended. */
  readonly hopLimit?: number;
  /** For all its members, and what they spawn. */
  readonly budget?: Amount;
  readonly agents: readonly TeamMember[];
}

const largestFile = 1024 * 1024;
const text = z.string().check(z.trim(), z.minLength(1));

const budget = z
  .strictObject({
    dollars: z.optional(z.number().check(z.positive())),
    tokens: z.optional(z.int().check(z.positive())),
  })
  .check(z.refine(({ dollars, tokens }) => (dollars ?? tokens) !== undefined, "must have dollars or tokens"));

const member = z.strictObject({
  name: text,
  cli: z.optional(text),
  acp: z.optional(text),
  role: z.optional(z.string().check(z.trim(), z.maxLength(200))),
  model: z.optional(text),
  tasks: z.optional(z.union([text, z.array(text)])),
  worktree: z.optional(z.boolean()),
  worker: z.optional(z.boolean()),
  lead: z.optional(z.boolean()),
  instructions: z.optional(text),
  ask: z.optional(z.boolean()),
  permissions: z.optional(z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(permissionLevels))),
  args: z.optional(z.array(z.string())),
  env: z.optional(z.array(z.string().check(z.trim()))),
  budget: z.optional(budget),
});

const work = z.strictObject({
  into: z.optional(text),
  setup: z.optional(text),
  check: z.optional(text),
  review: z.optional(z.union([text, z.array(text).check(z.minLength(1))])),
  remote: z.optional(text),
});

const team = z.strictObject({
  name: text,
  project: z.optional(text),
  goal: z.optional(text),
  work: z.optional(work),
  hopLimit: z.optional(z.int().check(z.gte(1))),
  budget: z.optional(budget),
  agents: z.array(member),
});

export async function readTeam(path: string): Promise<Team> {
  return parseTeam(await readText(path), path);
}

/** Proposes a team from `hosts` and the project's test command. Refuses to overwrite a file. */
export async function createTeam(path: string, name: string, hosts: readonly AvailableHost[] = []): Promise<void> {
  const source = proposeTeam(name, dirname(resolve(path)), hosts);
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
  await rewriteFile(path, after);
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
  const keys = [team, member, work, budget].flatMap(({ shape }) => Object.keys(shape));
  const result = team.safeParse(parseTypedJson(source, path, keys, "INVALID_TEAM"));
  if (!result.success) throw invalid(`in ${path}, ${describeIssue(result.error)}.`);
  const names = new Set<string>();
  const agents = result.data.agents.map(({ cli, ...agent }, index): TeamMember => {
    if (!cli === !agent.acp) throw invalid(`in ${path}, agents[${index}].cli: give either a host there, or acp.`);
    const host = cli ? { cli: cli.toLowerCase() } : { cli: anyAgentName, worker: agent.worker ?? true };
    try {
      const name = agentName(agent.name);
      if (names.size === names.add(name).size) throw invalid(`${quote(name)} is in the team twice.`);
      return { ...agent, name, ...host, tasks: [agent.tasks ?? []].flat() };
    } catch (error) {
      throw invalid(`in ${path}, agents[${index}].name: ${error instanceof BridgeError ? error.detail : error}`);
    }
  });
  for (const [index, agent] of agents.entries()) {
    const mistake = mistakeIn(agent, agents.slice(0, index));
    if (mistake) throw invalid(`in ${path}, agents[${index}].${mistake}.`);
  }
  return { ...result.data, agents };
}

/** It starts with the field's name. */
function mistakeIn(
  { lead, worker, acp, ask, permissions, args = [], env = [] }: TeamMember,
  before: readonly TeamMember[],
): string | undefined {
  if (lead && before.some((other) => other.lead)) return "lead: a team has one lead";
  if (acp && !worker) return "worker: an agent with acp has no terminal. Leave worker out";
  if (acp && permissions !== "full") {
    return 'permissions: nothing can keep an agent with acp to a lower level. To let it run any command, say "full"';
  }
  if (ask && !worker) return "ask: an agent in a terminal asks already. Leave ask out";
  if (worker && args.length > 0) return "args: a worker has no command line. Leave them out";
  if (!worker && permissions === "none") return 'permissions: "none" is for a worker. Use "read"';
  const misnamed = env.findIndex((entry) => !/^[a-z_]\w*(=|$)/i.test(entry));
  return misnamed < 0 ? undefined : `env[${misnamed}] must be NAME or NAME=VALUE`;
}

/** Undefined if no member has a worktree, and so nothing lands. */
export function landingBranchOf({ name, work, agents }: Team): string | undefined {
  if (!agents.some(({ worktree }) => worktree)) return undefined;
  return work?.into ?? `team/${name.match(/[\p{L}\p{N}_]+/gu)?.join("-") ?? "work"}`;
}

export function isReviewer({ work }: Team, member: TeamMember): boolean {
  return reviewersIn(work?.review).some((wanted) => fitsReviewer(member, wanted));
}

function invalid(detail: string): BridgeError {
  return new BridgeError("INVALID_TEAM", detail);
}
