import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Agent, type Batch, BridgeError, messageOf, printable, type Status } from "@bridge-harness/core";
import pLimit from "p-limit";
import { Draft } from "./draft.ts";
import { RelayReader } from "./relay-reader.ts";
import type { Relay } from "./relay-syntax.ts";
import { startSession } from "./session.ts";
import { linesToType, placeholder } from "./typed-mail.ts";

export interface WrapOptions {
  /** How long the screen must stay the same before mail is typed. Default 1,000. */
  readonly quietMs?: number;
}

const scanMs = 400;
/** Many programs take an Enter that comes right after a paste for part of it. */
const pasteSettlesMs = 150;
/** A program that answers each complaint with a new mistake is not told for ever. */
const mostComplaints = 3;
const question = /(?:[[(]y(?:es)?\/no?\b.*[\])]|pass(?:word|phrase).*:)[\s:?]*$/i;

/**
 * Runs any terminal program as `agent`, and resolves to its exit code once all that it asked to send has been.
 * Its `@relay:` lines and `[[RELAY]]` blocks are sent, and mail is typed in when it is quiet.
 */
export async function wrapProgram(
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
  agent: Agent,
  { quietMs = 1000 }: WrapOptions = {},
): Promise<number> {
  refuseShell(argv);
  const draft = new Draft();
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
      waker.obstacle(draft.exists ? "a prompt is half typed" : undefined);
      scanSoon();
    },
  });
  const { emulator, terminal } = session;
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
    else if (question.test(screen.trimEnd().split("\n").at(-1) ?? "")) becomes("waiting");
    else if (failures.length > 0 && !draft.exists && complaints < mostComplaints) {
      complaints++;
      void type(`[bridge-harness] Not sent: ${failures.splice(0).slice(0, 10).join("; ")}`);
    } else becomes("idle");
  }

  async function type(text: string): Promise<void> {
    typing = true;
    busy();
    await session.holdingKeys(async () => {
      for (const line of linesToType(text, emulator.bracketsPastes)) {
        await terminal.paste(line);
        await sleep(pasteSettlesMs);
        await terminal.pressEnter();
      }
    });
    typing = false;
    busy();
  }

  async function deliver(batch: Batch): Promise<void> {
    prompted();
    await type(batch.text);
    // An unknown program gives no receipt: that it took the keys and still runs is all there is to know.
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
