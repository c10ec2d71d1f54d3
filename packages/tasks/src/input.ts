import { BridgeError } from "@bridge-harness/core";
import { quote } from "@bridge-harness/system";

const longestTitle = 200;
/** Of details or a result, as JSON. A journal holds two such, and must fit in one of a broker's messages. */
const mostBytes = 100_000;
const mostAfter = 1000;

/** The one spelling of an id: ` #T3` and `3` are `t3`. */
export function taskId(typed: string): string {
  const id = typed.trim().replace(/^#/, "").toLowerCase();
  if (/^\d{1,15}$/.test(id)) return `t${id}`;
  if (/^[a-z0-9][\w.-]{0,39}$/.test(id)) return id;
  throw new BridgeError(
    "INVALID_INPUT",
    `${quote(typed)} is no task id, which is up to 40 letters, digits, dots and dashes.`,
  );
}

export function taskIds(typed: readonly string[]): string[] {
  const ids = typed.flatMap((each) => each.split(",")).filter((each) => each.trim() !== "");
  if (ids.length <= mostAfter) return [...new Set(ids.map(taskId))];
  throw new BridgeError(
    "INVALID_INPUT",
    `a task comes after at most ${mostAfter} others. Gather some in a task between.`,
  );
}

/** A title is one short line. If it is typed as more, all of it also goes before the details. */
export function titleAndDetails(typed: string, details = ""): { title: string; details?: string } {
  const whole = typed.trim();
  if (whole === "") throw new BridgeError("INVALID_INPUT", "the task has no title.");
  const [line = ""] = whole.split(/\r?\n/, 1);
  const title =
    line.length > longestTitle ? `${line.slice(0, longestTitle - 1).replace(/\p{Cs}$/u, "")}…` : line.trim();
  return { title, details: limited("details", title === whole ? details : `${whole}\n\n${details}`) };
}

export function limited(what: string, typed = ""): string | undefined {
  if (!isTooLong(typed)) return typed.trim() || undefined;
  throw new BridgeError(
    "MESSAGE_TOO_LARGE",
    `a task's ${what} may take ${mostBytes} bytes. Attach the rest as a file.`,
  );
}

/** For a result whose writer cannot be asked to shorten it. */
export function shortened(text: string): string {
  let kept = text.trim();
  if (!isTooLong(kept)) return kept;
  while (isTooLong(kept)) kept = kept.slice(0, Math.min(mostBytes, kept.length * 0.9));
  return `${kept.replace(/\p{Cs}$/u, "")}\n[Cut at ${mostBytes} bytes.]`;
}

function isTooLong(text: string): boolean {
  return text.length > mostBytes || Buffer.byteLength(JSON.stringify(text)) > mostBytes;
}
