import type { Bridge } from "@bridge-harness/core";
import { accountKey, accountSchema, tablesOf } from "../counts/records.ts";

/** The team that an agent spends for, and that team's project. Whatever it starts joins both, and so the budget. */
export async function teamOf(bridge: Bridge, id: string): Promise<{ team: string; project: string } | undefined> {
  const { team, project } = (await bridge.agents()).find((agent) => agent.id === id) ?? {};
  if (!team || !project) return undefined;
  const account = await tablesOf(bridge)("account", accountSchema).get(accountKey({ team, agent: id }));
  return { team, project: account?.project ?? project };
}
