import { setTimeout as sleep } from "node:timers/promises";
import { poll, quote } from "@bridge-harness/system";
import { findProbe, isEchoed, isInputLine, openQuestion, probe } from "./input-line.ts";
import type { Session } from "./session.ts";

/** The person's keys wait meanwhile, and a dialog never echoes, so this is short. */
const probeMs = 2000;
const echoMs = 10_000;
/** Many programs take an Enter that comes right after a paste for part of it. */
const pasteSettlesMs = 150;

export interface SubmitOptions {
  readonly prompt?: string;
  /** Called once the line is known to have a place to go. */
  accepted?(): void;
}

/**
 * Types a line that starts with the probe, and presses Enter only once it is seen echoed at an input line that
 * the program is reading. Otherwise it erases what it typed, and resolves with the reason.
 */
export function submit(session: Session, line: string, options: SubmitOptions): Promise<string | undefined> {
  const { emulator, terminal } = session;

  async function seen<T>(withinMs: number, look: () => T): Promise<T> {
    await poll(() => look() || !session.isRunning(), { withinMs, everyMs: 20 });
    return look();
  }

  async function erase(typed: string, reason: string): Promise<string> {
    await terminal.pressBackspace([...typed].length);
    return reason;
  }

  return session.holdingKeys(async () => {
    const before = emulator.lines();
    const question = openQuestion(before, emulator.cursorRow);
    if (question) return `it is asking ${quote(question)}`;

    await terminal.paste(probe);
    const probed = await seen(probeMs, () => findProbe(before, emulator.lines()));
    if (!probed) return erase(probe, "it does not echo what is typed, as at a dialog or a menu");
    if (!isInputLine(probed, emulator.lines(), options.prompt)) {
      const place = probed.text ? `after ${quote(probed.text)}` : "below a question";
      return erase(probe, `typing lands ${place}, which is not known as its input line (see wrap --prompt)`);
    }

    if (!(await session.isRead(probe))) return "it is not reading its input";

    options.accepted?.();
    await terminal.paste(line.slice(probe.length));
    const isThere = () => isEchoed(line, probed, emulator.lines());
    await seen(echoMs, isThere);
    await sleep(pasteSettlesMs);
    if (!isThere()) return erase(line, "it did not echo the mail at its input line");
    await terminal.pressEnter();
    return undefined;
  });
}
