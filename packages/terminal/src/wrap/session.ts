import { spawnSync } from "node:child_process";
import { openTerminalSocket, socketVariable } from "../remote-terminal.ts";
import { type HostTerminal, keyOf, withoutControls } from "../terminal.ts";
import { Emulator, type EmulatorEvents } from "./emulator.ts";
import { type Log, startedNote } from "./log.ts";
import { type Pty, startPty } from "./pty.ts";

export interface SessionEvents extends Omit<EmulatorEvents, "answered"> {
  /** Output has reached the emulator. */
  printed?(): void;
  /** The person's terminal sent this. */
  typed?(keys: string): void;
}

/** A program in a PTY that stands in for this process's own terminal. */
export interface Session {
  readonly pid: number;
  readonly emulator: Emulator;
  readonly terminal: HostTerminal;
  /** The program's exit code, once the person's terminal is as it was. */
  readonly exited: Promise<number>;
  isRunning(): boolean;
  readonly isRead: Pty["isRead"];
  /** Keeps the person's keys back until `action` is over, so that they cannot mix with what it types. */
  holdingKeys<T>(action: () => Promise<T>): Promise<T>;
}

const passedSignals = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR2"] as const;
const endOfInput = Buffer.from("\x04");

export async function startSession(
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
  { log, ...events }: SessionEvents & { readonly log?: Log },
): Promise<Session> {
  const { stdin, stdout } = process;
  const size = () => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 });
  const emulator = new Emulator(size().columns, size().rows, {
    ...events,
    // A real terminal answers the program's queries itself.
    answered: (reply) => void (stdout.isTTY || pty.write(Buffer.from(reply))),
  });
  async function output(bytes: Buffer): Promise<void> {
    log?.write(bytes);
    await Promise.all([new Promise((resolve) => stdout.write(bytes, resolve)), emulator.write(bytes)]);
    events.printed?.();
  }
  const pty = await startPty({ argv, env, ...size(), output });
  log?.note(`${startedNote}${new Date().toISOString()}`);

  let lastKey: number | undefined;
  function passKeys(keys: Buffer): void {
    lastKey = keys.at(-1);
    events.typed?.(keys.toString());
    void pty.write(keys);
  }
  // An empty input, such as a service's /dev/null, leaves the program waiting for mail.
  function passEnd(): void {
    if (lastKey === undefined) return;
    // After half a line, the first one only flushes that line.
    void pty.write(lastKey === 0x0a ? endOfInput : Buffer.concat([endOfInput, endOfInput]));
  }
  function passSize(): void {
    const { columns, rows } = size();
    emulator.resize(columns, rows);
    pty.resize(columns, rows);
  }
  const hangUp = () => pty.kill("SIGHUP");

  if (stdin.isTTY) {
    stdin.setRawMode(true);
    // Node's raw mode still turns \n into \r\n, which would misplace a full-screen program's cursor.
    if (stdout.isTTY) spawnSync("stty", ["-opost"], { stdio: ["inherit", "ignore", "ignore"] });
  }
  stdin.on("data", passKeys).on("end", passEnd).on("error", hangUp);
  stdout.on("resize", passSize).on("error", hangUp);
  for (const signal of passedSignals) process.on(signal, pty.kill);

  const exited = pty.exited.finally(() => {
    for (const signal of passedSignals) process.off(signal, pty.kill);
    stdout.off("resize", passSize);
    if (stdin.isTTY) stdin.setRawMode(false);
    stdin.destroy();
  });

  const terminal: HostTerminal = {
    look: async () => ({ title: emulator.title, lines: emulator.rows(), acceptsKeys: true }),
    paste(text) {
      const plain = withoutControls(text);
      return pty.write(Buffer.from(emulator.bracketsPastes ? `\x1b[200~${plain}\x1b[201~` : plain));
    },
    pressEnter: () => pty.write(Buffer.from("\r")),
    pressEscape: () => pty.write(Buffer.from("\x1b")),
    pressDigit: (digit) => pty.write(Buffer.from(keyOf(digit))),
    pressBackspace: (times) => pty.write(Buffer.from("\x7f".repeat(times))),
  };
  return {
    pid: pty.pid,
    emulator,
    terminal,
    exited,
    isRunning: pty.isRunning,
    isRead: pty.isRead,
    holdingKeys(action) {
      stdin.pause();
      return action().finally(() => stdin.resume());
    },
  };
}

/**
 * Runs a host whose adapter makes it an agent, and resolves to its exit code.
 * The adapter reaches this terminal through `attachTerminal`.
 */
export async function wrapHost(argv: readonly string[], env: NodeJS.ProcessEnv, log?: Log): Promise<number> {
  const socket = await openTerminalSocket();
  try {
    const session = await startSession(argv, { ...env, [socketVariable]: socket.path }, { log });
    socket.serve(session.terminal, session.pid);
    return await session.exited;
  } finally {
    await socket.close();
  }
}
