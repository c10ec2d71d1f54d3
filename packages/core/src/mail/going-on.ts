// Mail and a failed turn that is waited out.
import { personHost } from "../identity/person.ts";
import type { Message } from "../protocol/message.ts";

/** Whether a request stays open through a failure that is waited out. A person is not there to send theirs again. */
export function outlastsFailure({ patient, kind, from, origin }: Message): boolean {
  return patient ?? (kind === "message" && from.host === personHost && !origin);
}

/** Marks mail that only lets an agent go on with its work: after a failed turn, or with its briefing. */
export const goOnPart = "go-on";

/** Such mail carries on the work before it, and is no cause of its own. */
export function isGoOn({ origin, parts }: Message): boolean {
  return !origin && parts?.[goOnPart] !== undefined;
}
