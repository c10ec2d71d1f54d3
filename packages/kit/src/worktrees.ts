import {
  type Agent,
  type Reservation,
  reservationDescriber,
  roomAddress,
  type Sent,
} from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { firstFew } from "./tools/page.ts";

/**
 * For a message to a project's room: whom it left out in sibling worktrees, and how to reach them. It never rejects.
 */
export async function describeLeftOut(agent: Agent, { message: { to, from } }: Sent): Promise<string> {
  if (to.type !== "room" || to.project !== from.project) return "";
  const names = await siblingsIn(agent, to.room);
  if (!names) return "";
  const remedy = roomAddress(to.room) === "*" ? "send to repo:*" : `all join repo:${to.room} and send to that`;
  return ` It did not reach ${names}, in other worktrees of this repository. To include them, ${remedy}.`;
}

/** The same for a room that was just joined. */
export async function describeOutside(agent: Agent, room: string): Promise<string> {
  const names = roomAddress(room).startsWith("repo:") ? "" : await siblingsIn(agent, undefined);
  if (!names) return "";
  const remedy = roomAddress(room) === "*" ? "send to repo:*" : `all join repo:${room}`;
  return ` It leaves out ${names}, in other worktrees of this repository. To include them, ${remedy}.`;
}

async function siblingsIn(agent: Agent, room: string | undefined): Promise<string> {
  const siblings = (await agent.siblings().catch(() => [])).filter(({ rooms }) => !room || rooms.includes(room));
  return firstFew(
    siblings.map(({ name }) => quote(name)),
    3,
  );
}

/** A line for each reservation of a sibling worktree that these overlap. */
export function describeConflicts(agent: Agent, reserved: readonly Reservation[]): string[] {
  const describe = reservationDescriber(agent.self.cwd);
  const lines = reserved.flatMap(({ path, conflicts = [] }) =>
    conflicts.map((other) => `Expect a merge conflict: ${quote(path)} overlaps ${describe(other)}.`),
  );
  return lines.length > 10 ? [...lines.slice(0, 10), `${lines.length - 10} more overlap too.`] : lines;
}
