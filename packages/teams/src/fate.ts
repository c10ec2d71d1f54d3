// What became of a member whose pane has ended.
import { constants } from "node:os";
import type { PaneEnding } from "@bridge-harness/terminal";
import type { MemberState } from "./member-state.ts";

export interface Fate {
  /** The person quit the host or closed its pane. */
  readonly wasMeant: boolean;
  /** "it was ended by SIGKILL". */
  readonly cause: string;
  /** The host gave up at once on the conversation that it was to resume. */
  readonly couldNotResume: boolean;
}

/** A host that is left with Ctrl-C may exit as if by SIGINT. */
const quitCodes = [0, 130];
const resumingMs = 60_000;

/** A shutdown closes every pane, so no ending from before `bootedAt` counts as meant. */
export function fateOf(
  { startedAt, isResumed = false }: Pick<MemberState, "startedAt" | "isResumed">,
  ending: PaneEnding | undefined,
  bootedAt: number,
): Fate {
  const unmeant = { wasMeant: false, couldNotResume: false };
  if (startedAt < bootedAt) return { ...unmeant, cause: "the machine was restarted" };
  if (!ending) return { ...unmeant, cause: "it was killed" };
  const { wasClosed, code, at } = ending;
  if (wasClosed) return { ...unmeant, wasMeant: true, cause: "its pane was closed" };
  if (quitCodes.includes(code)) return { ...unmeant, wasMeant: true, cause: "it was quit" };
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === code - 128) ?? [];
  if (signal) return { ...unmeant, cause: `it was ended by ${signal}` };
  return { ...unmeant, cause: `it exited with code ${code}`, couldNotResume: isResumed && at - startedAt < resumingMs };
}
