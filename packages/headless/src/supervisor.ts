import { randomUUID } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/connect";
import { type Agent, BridgeError } from "@bridge-harness/core";
import type { Duty } from "@bridge-harness/core/internal";
import { hasCode } from "@bridge-harness/system";
import { checkNesting } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { type Environment, type Permissions, permissionLevels, type Usage } from "./backend.ts";

/** It has no permissions to ask for: a worker that an agent starts is read-only and has a budget. */
export interface WorkerRequest {
  readonly name: string;
  readonly host: string;
  readonly model?: string;
  readonly system?: string;
  /** Shown on the roster. Default: `worker`. */
  readonly role?: string;
  /** The worker's `limits.hops`. It can lower the setting, and not raise it. */
  readonly hopLimit?: number;
}

/** What only a person's team file can give a worker. */
export interface Grant {
  /** Default: `read`. */
  readonly permissions?: Permissions;
  /** The command of an agent that has no adapter. It takes the place of `host`. */
  readonly acp?: string;
  readonly ask?: boolean;
  /** Variables on top of the supervisor's. */
  readonly env?: Readonly<Record<string, string>>;
  readonly team?: string;
  /** A `lead` has the `task` tool on every host. */
  readonly duty?: Duty;
  /** In tokens. Default: none. */
  readonly budget?: number;
  /** UUIDs. A worker that is started with those of an earlier one is that agent, and goes on with its conversation. */
  readonly lasting?: { readonly key: string; readonly conversation: string };
}

export interface MemberRequest extends WorkerRequest, Grant {
  /** Its worktree, or the person's checkout. */
  readonly cwd: string;
}

/**
 * What the supervisor is asked. The message holds only `{ ticket }`, the name of a file with this in it, so that an
 * agent on another machine of a shared broker cannot start a worker that reads this one's files.
 * The answer's `data` is `{ id }`, or `{ code }` with the cause as its text.
 */
export type SupervisorRequest =
  | (WorkerRequest & {
      readonly action: "start";
      readonly cwd: string;
      readonly project: string;
      readonly grant?: Grant;
    })
  | { readonly action: "stop"; readonly name: string; readonly comesBack?: boolean };

export interface WorkerSummary {
  readonly name: string;
  /** Its id on the roster, which has its status. */
  readonly id?: string;
  readonly host: string;
  readonly permissions: Permissions;
  readonly usage: Usage;
  /** In tokens, input and output together. */
  readonly budget?: number;
  /** The agent that asked for it. Absent if a person added it. */
  readonly requestedBy?: string;
}

/** What a running supervisor keeps in its status file. */
export interface SupervisorStatus {
  /** Its id on the roster. */
  readonly id: string;
  readonly pid: number;
  readonly workers: readonly WorkerSummary[];
}

const supervisorStatus = z.object({
  version: z.literal(1),
  id: z.string(),
  pid: z.int().check(z.positive()),
  workers: z.array(
    z.object({
      name: z.string(),
      id: z.optional(z.string()),
      host: z.string(),
      permissions: z.enum(permissionLevels),
      usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
      budget: z.optional(z.number()),
      requestedBy: z.optional(z.string()),
    }),
  ),
});
const answerData = z.union([z.object({ id: z.string() }), z.object({ code: z.string() })]);

export function supervisorFiles(env: Environment): { readonly status: string; readonly tickets: string } {
  const folder = join(bridgeHome(env), "supervisor");
  return { status: join(folder, "status.json"), tickets: join(folder, "tickets") };
}

/** The supervisor of this `BRIDGE_HOME`, if one is online. The roster decides: a killed one leaves its file behind. */
export async function findSupervisor(
  bridge: Pick<Agent, "agents">,
  env: Environment,
): Promise<SupervisorStatus | undefined> {
  const file = supervisorFiles(env).status;
  try {
    const text = await readFile(file, "utf8");
    checkNesting(text, file, "INVALID_STATE");
    const status = supervisorStatus.parse(JSON.parse(text));
    const online = (await bridge.agents()).some((agent) => agent.id === status.id && agent.status !== "offline");
    return online ? status : undefined;
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) return undefined;
    if (!(cause instanceof SyntaxError || cause instanceof z.core.$ZodError)) throw cause;
    throw new BridgeError("INVALID_STATE", `${file} is damaged, or from a newer version. Upgrade, or remove it.`);
  }
}

/** The workers that are running on this machine. It sends no message, so it may be polled. */
export async function listWorkers(bridge: Pick<Agent, "agents">, env: Environment): Promise<readonly WorkerSummary[]> {
  return (await findSupervisor(bridge, env))?.workers ?? [];
}

/** Starts a worker in the agent's folder and project. Resolves with its id once it can be sent its first task. */
export function requestWorker(agent: Agent, env: Environment, request: WorkerRequest): Promise<string> {
  const { cwd, project } = agent.self;
  return askSupervisor(agent, env, { ...request, action: "start", cwd, project, grant: undefined });
}

/** Like {@link requestWorker}, for a member of a person's team file. No model's request may reach it. */
export function requestMember(agent: Agent, env: Environment, request: MemberRequest): Promise<string> {
  const { permissions, env: variables, team, duty, budget, acp, ask, lasting, ...worker } = request;
  const grant = { permissions, env: variables, team, duty, budget, acp, ask, lasting };
  return askSupervisor(agent, env, { ...worker, action: "start", project: agent.self.project, grant });
}

/** Removes a worker that an agent asked for. One that a person added is refused. One that `comesBack` keeps its mail and conversation. */
export async function stopWorker(agent: Agent, env: Environment, name: string, comesBack?: boolean): Promise<void> {
  await askSupervisor(agent, env, { action: "stop", name, comesBack });
}

async function askSupervisor(agent: Agent, env: Environment, request: SupervisorRequest): Promise<string> {
  const supervisor = await findSupervisor(agent, env);
  const unavailable = (cause: string) => new BridgeError("NO_SUPERVISOR", `the supervisor of workers ${cause}.`);
  if (!supervisor) throw unavailable("is not running. A person can run `bridge-harness supervisor start`");
  const { tickets } = supervisorFiles(env);
  const ticket = randomUUID();
  await mkdir(tickets, { recursive: true, mode: 0o700 });
  await writeFile(join(tickets, ticket), JSON.stringify({ version: 1, ...request }), { mode: 0o600 });
  try {
    const text = `Please ${request.action} the worker ${request.name}.`;
    const { answer, outcome, obstacle } = await agent.ask(`id:${supervisor.id}`, text, {
      data: { ticket },
      timeoutMs: 60_000,
    });
    if (!answer) throw unavailable(`did not answer (${obstacle ?? outcome}). See \`bridge-harness supervisor status\``);
    const data = answerData.parse(answer.data);
    if ("code" in data) throw new BridgeError(data.code, answer.content);
    return data.id;
  } finally {
    await rm(join(tickets, ticket), { force: true });
  }
}
