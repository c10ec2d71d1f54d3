import type { Delivery, Message } from "@bridge-harness/core";
import { duration, listed } from "../format.ts";
import { agentsById, overview } from "../state/live.ts";

export function State({ message, delivery }: { message: Message; delivery: Delivery | undefined }) {
  const { to, timestamp } = message;
  const { deliveredTo = [], deliveredAt, failure } = delivery ?? {};
  const reach = to.type === "room" && `${deliveredTo.length} of ${to.recipients}`;
  const took = deliveredAt !== undefined && duration(deliveredAt - timestamp);
  const timing = took ? `First reached a conversation ${took} after it was sent` : "No recipient has been handed it";
  const shown = stateOf(message, delivery);
  return (
    <small class={`state ${shown}`} title={failure ?? timing}>
      {listed(shown, reach, took)}
    </small>
  );
}

/** Mail is also reported as expired when it is given up before its time. */
export function stateOf({ to, ending, expiresAt }: Message, delivery: Delivery | undefined): string {
  const { state = "stored", failure } = delivery ?? {};
  if (state === "expired" && expiresAt > Date.now() && to.type === "agent") {
    if (overview.value && !agentsById.value.has(to.id)) return "stopped";
    return ending === "closing-words" ? "withheld" : "undelivered";
  }
  return failure && state !== "answered" ? "unanswered" : state;
}
