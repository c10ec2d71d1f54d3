import { messageOf } from "@bridge-harness/core";
import { runProgram } from "@bridge-harness/headless";
import type { Places } from "../config/places.ts";
import type { HookEntry, SharedSettings } from "../config/settings.ts";
import { parseRule } from "../permissions/rules.ts";
import { type Hook, type HookEvent, hookEvent } from "./hooks.ts";

const keptCharacters = 100_000;
const blockingExitCode = 2;

/** The hooks of one settings file. What cannot be run is added to `problems`. */
export function commandHooks(
  { hooks = {} }: SharedSettings,
  origin: string,
  places: Places,
  problems: string[],
): Hook[] {
  return Object.entries(hooks).flatMap(([name, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.flatMap((entry): Hook[] => {
        try {
          const event = hookEvent(name);
          if (!event) throw new Error("this agent has no such event");
          if (!entry.command) throw new Error('only those with a "command" are');
          const only = entry.if ? parseRule(entry.if, places, origin) : undefined;
          const label = `${entry.command} (${origin})`;
          return [{ event, label, matcher: parseMatcher(matcher), only, run: runner(entry, event, places.cwd) }];
        } catch (error) {
          problems.push(`A ${name} hook in ${origin} is not run: ${messageOf(error)}.`);
          return [];
        }
      }),
    ),
  );
}

/** Names joined by `|` or `,` match exactly. Anything else is a regular expression. */
function parseMatcher(typed = ""): RegExp | undefined {
  const text = typed.trim();
  if (text === "" || text === "*") return undefined;
  return new RegExp(/^[\w\s|,-]+$/.test(text) ? `^(${text.split(/\s*[|,]\s*/).join("|")})$` : text, "i");
}

function runner({ command = "", args, timeout = 60 }: HookEntry, event: HookEvent, cwd: string): Hook["run"] {
  return async (input, { env, signal }) => {
    let printed = "";
    const fill = (word: string) => word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => env.CLAUDE_PROJECT_DIR ?? "");
    const exit = await runProgram({
      ...(args ? { command: fill(command), args: args.map(fill) } : { command: "bash", args: ["-c", command] }),
      cwd,
      env,
      input: `${JSON.stringify(input)}\n`,
      signal: AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(timeout * 1000))]),
      onLine(line) {
        printed = `${printed}${line}\n`.slice(0, keptCharacters);
      },
    });
    if (exit.code === blockingExitCode) return { decision: "block", reason: exit.stderr?.trim() };
    if (!exit.ok) throw new Error(exit.summary);
    if (printed.trimStart().startsWith("{")) return JSON.parse(printed);
    return event === "UserPromptSubmit" || event === "SessionStart" ? printed.trim() : undefined;
  };
}
