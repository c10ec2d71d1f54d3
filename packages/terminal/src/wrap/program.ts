import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, BridgeError, messageOf, type Status } from "@bridge-harness/core";
import { printable } from "@bridge-harness/system";
import pLimit from "p-limit";
import { Draft } from "./draft.ts";
import { lastLine, openQuestion } from "./input-line.ts";
import type { Log } from "./log.ts";
import { RelayReader } from "./relay-reader.ts";
import type { Relay } from "./relay-syntax.ts";
import { startSession } from "./session.ts";
import { submit } from "./submit.ts";
import { linesToType, placeholder } from "./typed-mail.ts";

export interface WrapOptions {
  readonly log?: Log;
  /** How long the screen must stay the same before mail is typed. Default 1,000. */
  readonly quietMs?: number;
  /** How the program's input line ends, if not in a usual prompt such as `>`. Mail is then submitted only there. */
  readonly prompt?: string;
}

const scanMs = 400;
/** Between the lines of long mail, and before another try at one. */
const nextLineMs = 150;
const retryMs = 2000;
/** A program that answers each complaint with a new mistake is not told for ever. */
const mostComplaints = 3;
const halfTyped = "a prompt is half typed";

/**
 * Runs any terminal program as `agent`, and resolves to its exit code once all that it asked to send has been.
 * Its `@relay:` lines and `[[RELAY]]` blocks are sent, and mail is typed in when it is quiet at its input line.
 */
export async function wrapProgram(
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
  agent: Agent,
  { quietMs = 1000, prompt, log }: WrapOptions = {},
): Promise<number> {
  refuseShell(argv);
  let draft = new Draft();
  let question: string | undefined;
  const reader = new RelayReader(send);
  const failures: string[] = [];
  let complaints = 0;
  const inOrder = pLimit(1);
  let status: Status = "busy";
  let screen = "";
  let changedAt = Date.now();
  let typing = false;
  let ended = false;
  let timer: NodeJS.Timeout | undefined;

  const session = await startSession(argv, env, {
    log,
    scrolledOff: (line) => reader.scrolledOff(line),
    cleared: () => reader.cleared(),
    printed() {
      if (status !== "busy") noteChange();
      scanSoon();
    },
    typed(keys) {
      if (draft.typed(keys)) {
        prompted();
        waker.prompted();
      }
      showDraft();
      scanSoon();
    },
  });
  const { emulator } = session;
  const waker = agent.wakeWith({ deliver });
  waker.status(status);
  scanSoon();

  function send(relay: Relay): void {
    const sent = inOrder(async () => {
      if ("problem" in relay) return void failures.push(relay.problem);
      if (relay.to === placeholder) return;
      const { to, body, ...options } = relay;
      await agent.send(to, body, options).catch((error: unknown) => failures.push(messageOf(error)));
    });
    void sent.then(scanSoon);
  }

  function becomes(next: Status): void {
    status = next;
    waker.status(next);
  }

  function busy(): void {
    changedAt = Date.now();
    becomes("busy");
    scanSoon();
  }

  function prompted(): void {
    reader.prompted(emulator.lines(), emulator.cursorRow, emulator.isFullScreen);
    complaints = 0;
    busy();
  }

  /** Output that changes nothing, such as a blinking cursor, is not work. */
  function noteChange(): void {
    const now = `${emulator.cursorRow}\n${emulator.rows().join("\n")}`;
    if (now !== screen) busy();
    screen = now;
  }

  function scanSoon(): void {
    if (!ended) timer ??= setTimeout(scan, scanMs);
  }

  function scan(): void {
    timer = undefined;
    reader.scan(emulator.lines(), emulator.cursorRow);
    noteChange();
    if (typing || Date.now() - changedAt < Math.max(quietMs, scanMs / 2)) scanSoon();
    else settle();
  }

  function settle(): void {
    noteQuestion();
    if (question) becomes("waiting");
    else if (failures.length > 0 && !draft.exists && complaints < mostComplaints) void complain();
    else becomes("idle");
  }

  /** A key that answered a question has left no draft. */
  function noteQuestion(): void {
    if (question && !lastLine(emulator.lines()).text.startsWith(question)) draft = new Draft();
    question = openQuestion(emulator.lines(), emulator.cursorRow);
    showDraft();
  }

  function showDraft(): void {
    waker.obstacle(draft.exists ? halfTyped : undefined);
  }

  async function complain(): Promise<void> {
    const told = failures.splice(0);
    complaints++;
    if (await type(`[bridge-harness] Not sent: ${told.slice(0, 10).join("; ")}`)) failures.unshift(...told);
  }

  /** Resolves with the reason if none of the text was submitted. */
  async function type(text: string, accepted?: () => void): Promise<string | undefined> {
    const [first = "", ...rest] = linesToType(text, emulator.bracketsPastes);
    typing = true;
    busy();
    const refusal = await submit(session, first, { prompt, accepted });
    if (!refusal) for (const line of rest) await submitInTheEnd(line);
    typing = false;
    busy();
    return refusal;
  }

  /** Giving up after the first line of long mail would have that line submitted again. */
  async function submitInTheEnd(line: string): Promise<void> {
    await sleep(nextLineMs);
    while (session.isRunning()) {
      noteQuestion();
      const refusal = draft.exists ? halfTyped : await submit(session, line, { prompt });
      if (!refusal) return;
      waker.obstacle(refusal);
      await sleep(retryMs);
    }
  }

  async function deliver(batch: Batch): Promise<void> {
    const refusal = await type(batch.text, prompted);
    // The core shows the reason, keeps the mail unread, and tries again.
    if (refusal) throw new Error(refusal);
    // An unknown program gives no receipt: that it took the line and still runs is all there is to know.
    if (session.isRunning()) await batch.confirm();
  }

  const code = await session.exited;
  ended = true;
  clearTimeout(timer);
  waker.stop();
  reader.finish(emulator.lines());
  await inOrder(() => {});
  for (const failure of failures) console.error(`bridge-harness: not sent: ${printable(failure)}`);
  return code;
}

/** `#` starts no comment in an interactive zsh, and a shell's foreground program can be anything. */
function refuseShell([command = "", ...args]: readonly string[]): void {
  const isShell = /^(?:ba|da|z|k|c|tc|fi|pw)?sh$|^nu$/.test(basename(command));
  if (isShell && args.every((arg) => arg.startsWith("-"))) {
    throw new BridgeError("INVALID_INPUT", `${command} would run its mail as commands. Wrap the program itself.`);
  }
}
