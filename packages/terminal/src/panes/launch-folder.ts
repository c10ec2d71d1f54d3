import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { poll } from "@bridge-harness/system";
import { readIfThere } from "@bridge-harness/system/files";

export interface Launch {
  /** The program and its arguments. Each arrives unchanged. */
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Set on top of the multiplexer's own environment; `undefined` unsets. Values never appear in a process's arguments. */
  readonly variables?: Readonly<Record<string, string | undefined>>;
}

// cmux types its command into a shell, and tmux reads `;` and `#(...)` in arguments. So a pane is only ever
// given this fixed script, which takes each value from a file of its own and never evaluates one.
const script = `
from=\${0%/*}
take() { [ -e "$from/$1" ] && value=$(/bin/cat "$from/$1" && echo .) && value=\${value%.}; }
report() { echo "$1" > "$from/outcome"; }
n=0; while take "argv.$n"; do set -- "$@" "$value"; n=$((n + 1)); done
n=0; while take "unset.$n"; do unset "$value"; n=$((n + 1)); done
n=0; while take "export.$n"; do export "$value"; n=$((n + 1)); done
take cwd.0 && cd "$value" || { report no-folder; exit 1; }
command -v -- "$1" > /dev/null || { report no-program; exit 127; }
report $$
exec "$@"
`;

const startTimeoutMs = 30_000;

/** Fills a private folder with a launch, and resolves to the script that performs it. */
export async function writeLaunch(folder: string, { argv, cwd, variables = {} }: Launch): Promise<string> {
  const entries = Object.entries(variables);
  const lists = {
    argv,
    cwd: [cwd],
    unset: entries.filter(([, value]) => value === undefined).map(([name]) => name),
    export: entries.filter(([, value]) => value !== undefined).map(([name, value]) => `${name}=${value}`),
  };
  if (!argv[0]) throw new BridgeError("INVALID_INPUT", "the command is empty. Name a program to run.");
  const misnamed = entries.find(([name]) => !/^[a-z_]\w*$/i.test(name));
  if (misnamed) throw new BridgeError("INVALID_INPUT", `"${misnamed[0]}" cannot name a variable. Leave it out.`);
  for (const [list, values] of Object.entries(lists)) {
    for (const [index, value] of values.entries()) {
      if (value.includes("\0")) throw new BridgeError("INVALID_INPUT", "a program cannot be given a NUL. Remove it.");
      await writeFile(join(folder, `${list}.${index}`), value);
    }
  }
  const path = join(folder, "launch");
  await writeFile(path, script);
  return path;
}

/** Resolves to the program's pid once the script has read all that it needs. */
export async function launched(folder: string, { argv, cwd }: Launch): Promise<number> {
  const read = (): string | undefined => /^(.*)\n$/.exec(readIfThere(join(folder, "outcome")) ?? "")?.[1];
  const outcome = await poll(read, { withinMs: startTimeoutMs, everyMs: 25 });
  if (outcome === "no-folder") throw new BridgeError("PANE_FAILED", `cannot enter "${cwd}". Check the folder.`);
  if (outcome === "no-program") throw new BridgeError("PANE_FAILED", `"${argv[0]}" was not found. Install it.`);
  if (outcome) return Number(outcome);
  throw new BridgeError(
    "PANE_FAILED",
    `the new pane ran nothing within ${startTimeoutMs / 1000} s. See what it shows.`,
  );
}
