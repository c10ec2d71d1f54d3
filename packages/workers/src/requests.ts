import { join } from "node:path";
import { type Agent, BridgeError, duties, type Message, messageOf } from "@bridge-harness/core/internal";
import {
  anyAgent,
  checkLevel,
  type Environment,
  type Headless,
  permissionLevels,
  type SupervisorRequest,
  supervisorFiles,
} from "@bridge-harness/headless/internal";
import { teamOf } from "@bridge-harness/usage/internal";
import * as z from "zod/mini";
import type { Definitions } from "./definitions.ts";
import type { Log } from "./log.ts";
import { defineWorker, forgetWorker } from "./manage.ts";
import { readStored } from "./stored.ts";

interface Supervisor {
  readonly agent: Agent;
  readonly env: Environment;
  readonly definitions: Definitions;
  readonly log: Log;
  backend(host: string): Promise<Headless>;
  /** Resolves once the running workers match the definitions. */
  refresh(): Promise<unknown>;
  idOf(name: string): string | undefined;
}

const mostRequested = 8;
const requestedBudget = 5_000_000;
/** A builder's turn may run a check of half an hour more than once. */
const memberTimeoutSeconds = 2 * 60 * 60;
const ticketed = z.object({ ticket: z.uuid() });
const request: z.ZodMiniType<SupervisorRequest> = z.discriminatedUnion("action", [
  z.object({
    action: z.literal("start"),
    name: z.string(),
    host: z.string(),
    model: z.optional(z.string()),
    system: z.optional(z.string()),
    role: z.optional(z.string()),
    hopLimit: z.optional(z.int().check(z.positive())),
    cwd: z.string(),
    project: z.string(),
    grant: z.optional(
      z.object({
        permissions: z.optional(z.enum(permissionLevels)),
        env: z.optional(z.record(z.string(), z.string())),
        ask: z.optional(z.boolean()),
        acp: z.optional(z.string()),
        team: z.optional(z.string()),
        duty: z.optional(z.enum(duties)),
        budget: z.optional(z.number().check(z.positive())),
        lasting: z.optional(z.object({ key: z.uuid(), conversation: z.uuid() })),
      }),
    ),
  }),
  z.object({ action: z.literal("stop"), name: z.string(), comesBack: z.optional(z.boolean()) }),
]);

/** Carries out an agent's request, and tells it the outcome. */
export async function answerRequest(message: Message, supervisor: Supervisor): Promise<void> {
  if (message.kind === "notice") return;
  const { text, data } = await carryOut(message, supervisor).then(
    (id) => ({ text: "Done.", data: { id } }),
    (error: unknown) =>
      error instanceof BridgeError
        ? { text: error.detail, data: { code: error.code } }
        : { text: messageOf(error), data: { code: "WORKER_FAILED" } },
  );
  await supervisor.agent
    .reply(message, text, { data, wake: false })
    .catch((error: unknown) => supervisor.log(`cannot answer ${message.from.name}: ${messageOf(error)}`));
}

async function carryOut(
  message: Message,
  { agent, env, definitions, backend, refresh, idOf }: Supervisor,
): Promise<string> {
  const ticket = ticketed.safeParse(message.data).data?.ticket;
  const asked = ticket && (await readStored(join(supervisorFiles(env).tickets, ticket), request));
  if (!asked) throw new BridgeError("NOT_ALLOWED", "this supervisor only serves spawn_agent and teams on its machine.");

  if (asked.action === "stop") {
    const { name, requestedBy } = await definitions.get(asked.name);
    if (!requestedBy) throw new BridgeError("NOT_ALLOWED", `a person added ${name}, so only a person can remove it.`);
    const running = idOf(name);
    await definitions.remove(name);
    await refresh();
    if (asked.comesBack) return running ?? name;
    await definitions.removeData(name);
    if (running) await forgetWorker(agent, running);
    return running ?? name;
  }

  const { grant, ...settings } = asked;
  if (!grant) await checkNumber(definitions);
  const permissions = grant?.permissions ?? "read";
  const host = grant?.acp ? await anyAgent(grant.acp) : await backend(asked.host);
  checkLevel(host, permissions);
  const { name } = await defineWorker(agent, env, {
    ...settings,
    ...(grant
      ? { ...grant, ...grant.lasting, member: true, timeoutSeconds: memberTimeoutSeconds }
      : { budget: requestedBudget, ...(await teamOf(agent, message.from.id)) }),
    host: host.name,
    permissions,
    hopLimit: grant ? asked.hopLimit : asked.hopLimit && Math.min(asked.hopLimit, agent.limits.hops),
    requestedBy: message.from.name,
  });
  await refresh();
  const id = idOf(name);
  if (id) return id;
  await definitions.remove(name);
  throw new BridgeError("WORKER_FAILED", `${name} did not start. See the supervisor's log.`);
}

async function checkNumber(definitions: Definitions): Promise<void> {
  const existing = await Promise.allSettled((await definitions.names()).map((name) => definitions.get(name)));
  const requested = existing.filter(
    (found) => found.status === "fulfilled" && found.value.requestedBy && !found.value.member,
  );
  if (requested.length < mostRequested) return;
  const cause = `agents have already started ${mostRequested} workers, which is the limit`;
  throw new BridgeError("TOO_MANY_WORKERS", `${cause}. Use one of them, or have one removed.`);
}
