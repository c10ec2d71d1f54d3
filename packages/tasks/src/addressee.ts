import { BridgeError, type FeatureContext, parseAddress } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import type { StoredTask } from "./records.ts";
import { repositoryOf } from "./repository.ts";

/** Turns a task's `to` into whom it is for. A role need not have a holder yet. */
export async function findAddressee(context: FeatureContext, typed = ""): Promise<Pick<StoredTask, "to" | "audience">> {
  const self = context.self();
  const author = self.id;
  const to = typed.trim();
  if (["", "*", "repo:*"].includes(to.toLowerCase())) return { audience: { author } };
  const address = parseAddress(to);
  if (address.type === "role") return { to: `role:${address.role}`, audience: { role: address.role, author } };

  const refuse = (cause: string): BridgeError => new BridgeError("INVALID_INPUT", `${cause} Send a message instead.`);
  const agent = await context.directory.find(to);
  if (!agent || agent.host === "human")
    throw refuse(`a task is for one agent or for role:NAME, and ${quote(to)} is neither.`);
  const name = quote(agent.name);
  if (!agent.understands?.includes("tasks"))
    throw refuse(`${name} takes no tasks: its bridge-harness is too old, or it has no tools.`);
  if (!agent.origin && repositoryOf(agent) !== repositoryOf(self))
    throw refuse(`${name} works in another repository, which has a board of its own.`);
  return { to: agent.name, audience: { agent: agent.id, author } };
}
