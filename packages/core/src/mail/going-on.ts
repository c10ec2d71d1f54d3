// Mail and a failed turn that is waited out.
import { personHost } from "../identity/person.ts";
import type { Message } from "../protocol/message.ts";

/** Whether a request stays open through a failure that is waited out. A person is not there to send theirs again. */
export function outlastsFailure({ patient, kind, from, origin }: Message): boolean {
  return patient ?? (kind === "message" && from.host === personHost && !origin);
}

/** Marks the notice that has an agent go on after a failed turn. */
export const goOnPart = "go-on";

/** That notice carries on the turn that failed, and is no cause of its own. */
export function isGoOn({ kind, parts }: Message): boolean {
  return kind === "notice" && parts?.[goOnPart] !== undefined;
}
