import { type Bridge, BridgeError } from "@bridge-harness/core";
import { quote, quotePath } from "@bridge-harness/system";
import type { Person } from "./person.ts";
import type { Calls } from "./protocol.ts";

/** Runs again the requests that failed with this need. With none, it wakes the agent, and its unread mail comes along. */
export async function wakeAgain(bridge: Bridge, person: Person, id: string): Promise<void> {
  const { needs, agents } = await person.attention();
  const need = needs.find((each) => each.id === id);
  const agent = agents.find((each) => each.id === need?.agent.id);
  if (!need || !agent) throw new BridgeError("INVALID_INPUT", "that has been seen to meanwhile.");
  const requests = needs.filter(
    (each) =>
      each.kind === "failed-request" &&
      (each === need || (need.kind === "failed-turn" && each.agent.id === agent.id && each.since >= need.since)),
  );
  for (const { id, about = "" } of requests) {
    await bridge.ledger.repeat(await bridge.message(about));
    // Where the person sent the request, the notice of its failure is the same need.
    await person.dismiss(id);
  }
  if (requests.length > 0) return;
  const content = `${need.summary}. A person has woken you. Please try again.`;
  if (await bridge.ledger.inform({ to: agent, content, wake: true })) return;
  throw new BridgeError("MAILBOX_FULL", `the mailbox of ${quote(agent.name)} is full. Prompt it where it runs.`);
}

/** The holder hears of it with its next turn. */
export async function release(bridge: Bridge, { project, holder, path }: Calls["release"]["input"]): Promise<void> {
  const held = (await bridge.reservations(project)).find((each) => each.holder.id === holder && each.path === path);
  if (!held) return;
  await bridge.revoke(held);
  const content = `A person has released your reservation of ${quotePath(path)}. Others may now change those files.`;
  await bridge.ledger.inform({ to: { ...held.holder, project }, content });
}
