import type { Need } from "@bridge-harness/core";
import { derivedId } from "@bridge-harness/core/internal";
import type { KeptStatus } from "../protocol.ts";

/** A process that the keeper cannot get to run. */
export function needOf({ name, title, state, problem, remedy = "" }: KeptStatus, since: number): Need {
  const what = state === "waiting" ? "cannot start without a key" : "keeps failing";
  return {
    kind: "stopped",
    id: derivedId("stopped", name, what, `${since}`),
    agent: { id: name, name },
    since,
    summary: `${title.charAt(0).toUpperCase()}${title.slice(1)} ${what}`,
    detail: problem,
    remedy,
  };
}
