import { constants } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { hasCode, poll } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";
import { run } from "../programs.ts";
import { watchedRun } from "./ending.ts";
import { literal } from "./literal.ts";

type Variables = Readonly<Record<string, string | undefined>>;

export interface Launch {
  /** The program and its arguments. Each arrives unchanged. */
  readonly argv: readonly string[];
  readonly cwd: string;
  /** In place of the multiplexer's own environment, but for what describes the new terminal. */
  readonly environment?: Variables;
  /** Laid over the multiplexer's own environment, but for what describes the new terminal. */
  readonly inherited?: Variables;
  /** Set on top of those; `undefined` unsets. No value appears in a process's arguments or in a file. */
  readonly variables?: Variables;
  /** The file in which the pane notes how its program ended, for `readEnding`. */
  readonly endingFile?: string;
}

// cmux types its command into a shell, and tmux reads `;` and `#(...)` in arguments. So a pane is only ever
// given this fixed script, which takes the launch from a pipe.
const script = `eval "$(/bin/cat "\${0%/*}/pipe")"\n`;

const startTimeoutMs = 30_000;
const variableName = /^[a-z_]\w*$/i;
/** The pane's own, as shell patterns: they describe its terminal, or belong to its shell. */
const ownVariables = [
  "TERM TERMINFO COLORTERM TERM_PROGRAM* COLUMNS LINES TMUX TMUX_PANE ZELLIJ* CMUX_*",
  "PWD OLDPWD SHLVL _ IFS OPTIND PPID UID EUID SHELLOPTS BASHOPTS BASH_VERSINFO",
].flatMap((names) => names.split(" "));
const isOwn = new RegExp(`^(${ownVariables.join("|").replaceAll("*", ".*")})$`);
const unsetOthers = [
  "set -- $(/usr/bin/env | command -p sed -n 's/^\\([A-Za-z_][A-Za-z0-9_]*\\)=.*/\\1/p')",
  `while [ $# -gt 0 ]; do case $1 in ${ownVariables.join("|")}) ;; *) unset -v "$1" ;; esac; shift; done`,
];

/**
 * Performs a launch through a private folder, and resolves to the pane's pid. `start` has a new pane run the script
 * that it is given.
 */
export async function launchThrough(
  folder: string,
  launch: Launch,
  start: (script: string) => Promise<unknown>,
): Promise<number> {
  const [pipe, outcomeFile, scriptFile] = [join(folder, "pipe"), join(folder, "outcome"), join(folder, "launch")];
  const commands = commandsOf(launch, outcomeFile);
  await run("mkfifo", ["-m", "600", pipe], { PATH: `${process.env.PATH}:/bin:/usr/bin` });
  await writeFile(scriptFile, script);
  await start(scriptFile);

  const patience = { withinMs: startTimeoutMs, everyMs: 25 };
  const isSent = await poll(() => sendIfRead(pipe, commands), patience);
  const outcome = isSent && (await poll(() => /^(.*)\n$/.exec(readIfThere(outcomeFile) ?? "")?.[1], patience));
  if (outcome === "no-folder") throw failed(`cannot enter "${launch.cwd}". Check the folder.`);
  if (outcome === "no-program") throw failed(`"${launch.argv[0]}" was not found. Install it.`);
  if (outcome) return Number(outcome);
  throw failed(`the new pane ran nothing within ${startTimeoutMs / 1000} s. See what it shows.`);
}

function commandsOf(
  { argv, cwd, environment, inherited, variables = {}, endingFile }: Launch,
  outcome: string,
): string {
  if (!argv[0]) throw new BridgeError("INVALID_INPUT", "the command is empty. Name a program to run.");
  const misnamed = Object.keys(variables).find((name) => !variableName.test(name));
  if (misnamed) throw new BridgeError("INVALID_INPUT", `"${misnamed}" cannot name a variable. Leave it out.`);
  const passed = Object.entries({ ...environment, ...inherited }).filter(
    ([name]) => variableName.test(name) && !isOwn.test(name),
  );
  const report = (what: string): string => `echo ${what} > ${literal(outcome)}`;
  // In braces, nothing runs unless all has arrived.
  return [
    "{",
    ...(environment ? unsetOthers : []),
    ...[...passed, ...Object.entries(variables)].map(([name, value]) =>
      value === undefined ? `unset -v ${name}` : `export ${name}=${literal(value)}`,
    ),
    `set -- ${argv.map(literal).join(" ")}`,
    `cd ${literal(cwd)} || { ${report("no-folder")}; exit 1; }`,
    `command -v -- "$1" > /dev/null || { ${report("no-program")}; exit 127; }`,
    report("$$"),
    endingFile ? watchedRun(endingFile) : 'exec "$@"',
    "}",
  ].join("\n");
}

/** False while nobody reads the pipe, when an ordinary `open` would wait for good. */
async function sendIfRead(pipe: string, text: string): Promise<boolean> {
  try {
    const probe = await open(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    await writeFile(pipe, text).finally(() => probe.close());
    return true;
  } catch (error) {
    if (hasCode(error, "ENXIO")) return false;
    throw error;
  }
}

function failed(detail: string): BridgeError {
  return new BridgeError("PANE_FAILED", detail);
}
