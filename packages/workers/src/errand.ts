import { isRequest, type Message, outsiderOf, silence } from "@bridge-harness/core/internal";
import type { Permissions } from "@bridge-harness/headless";
import { git, hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { Seat } from "./conversations.ts";
import type { WorkerDefinition } from "./definitions.ts";
import type { Served } from "./replies.ts";

/** How one message is worked on. */
export interface Errand {
  readonly seat: Seat;
  readonly cwd: string;
  readonly permissions: Permissions;
  readonly system: string;
}

const ofReview = z.object({ review: z.object({ checkout: z.optional(z.string()) }) });

/** A review is at `read`, but for a backend that has `onlyFull`. */
export async function errandFor(
  { message, isResponse }: Served,
  worker: WorkerDefinition,
  onlyFull: boolean,
): Promise<Errand> {
  const { cwd, permissions } = worker;
  const review = message.origin ? undefined : ofReview.safeParse(message.parts?.tasks).data?.review;
  if (!review) {
    const seat = { outsider: isAnswer(message, isResponse) ? undefined : outsiderOf(message) };
    return { seat, cwd, permissions, system: briefing(worker, answering) };
  }
  const { checkout } = review;
  return {
    seat: "apart",
    cwd: checkout && (await isSameRepository(cwd, checkout)) ? checkout : cwd,
    permissions: permissions === "none" || onlyFull ? permissions : "read",
    system: briefing(worker, reviewing),
  };
}

/** Only the worker's own conversation can send a request, so an answer belongs there, whoever gave it. */
function isAnswer(message: Message, isResponse: boolean): boolean {
  return isResponse && !isRequest(message) && !message.parts?.context;
}

/** Anyone on the bridge can name a checkout, so it opens no folder outside the worker's repository. */
async function isSameRepository(...folders: [string, string]): Promise<boolean> {
  try {
    const args = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
    const [one, other] = await Promise.all(folders.map((folder) => git(folder, args)));
    return one === other;
  } catch (error) {
    if (hasCode(error, "GIT_FAILED")) return false;
    throw error;
  }
}

const answering =
  "Your final answer is sent as the reply, so do not send it yourself. " +
  `If a message needs no reply, answer exactly ${silence}. ` +
  `Your final answer also ends a task that you were given: a last line FAILED, REJECTED or ${silence} fails it. ` +
  "If you send another agent a request, end your turn: its answer starts another, which answers whoever asked you.";

const reviewing =
  "You are reviewing a change. Read all of its diff, and say what must be mended. " +
  "The last line of your final answer is your verdict: APPROVED or REJECTED, and nothing else.";

function briefing({ name, system }: WorkerDefinition, job: string): string {
  const role = `You are "${name}", a worker that other agents send messages to. No person is watching. ${job}`;
  return system ? `${role}\n\n${system}` : role;
}
