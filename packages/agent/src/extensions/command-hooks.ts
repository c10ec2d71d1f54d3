import { messageOf } from "@bridge-harness/core";
import { runProgram } from "@bridge-harness/headless";
import { skippedIn } from "../config/files.ts";
import type { Places } from "../config/places.ts";
import { type HookEntry, type SharedSettings, unreadHookKeys } from "../config/settings.ts";
import { parseRule } from "../permissions/rules.ts";
import { type Hook, type HookEvent, hookEvent, standIn } from "./hooks.ts";

const keptCharacters = 100_000;
const blockingExitCode = 2;

/** The hooks of one file. What cannot be run is added to `problems`, and if it is a guard, it has a stand-in. */
export function commandHooks(
  { hooks = {} }: SharedSettings,
  origin: string,
  places: Places,
  problems: string[],
): Hook[] {
  return Object.entries(hooks).flatMap(([name, groups]) =>
    groups.flatMap(({ matcher: typed, hooks }) =>
      hooks.flatMap((entry): Hook[] => {
        const event = hookEvent(name);
        let matcher: RegExp | undefined;
        let only: Hook["only"];
        try {
          if (!event) throw new Error("this agent has no such event");
          matcher = parseMatcher(typed);
          only = entry.if ? parseRule(entry.if, places, origin).touches : undefined;
          if (!entry.command) throw new Error('only those with a "command" are');
          problems.push(
            ...skippedIn(
              origin,
              unreadHookKeys(entry).map((key) => `a ${name} hook's ${key}`),
            ),
          );
          const label = `${entry.command} (${origin})`;
          return [{ event, label, matcher, only, inBackground: entry.async, run: runner(entry, event, places.cwd) }];
        } catch (error) {
          const isGuard = (event === "PreToolUse" || event === "UserPromptSubmit") && !entry.async;
          const instead = event === "PreToolUse" ? " Its calls need your approval." : " So prompts are refused.";
          problems.push(`A ${name} hook in ${origin} is not run: ${messageOf(error)}.${isGuard ? instead : ""}`);
          return isGuard ? [{ ...standIn(event, origin), matcher, only }] : [];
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

function runner({ command = "", args, timeout = 600 }: HookEntry, event: HookEvent, cwd: string): Hook["run"] {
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
    // What a hook decided holds even if it then failed.
    if (printed.trimStart().startsWith("{")) return JSON.parse(printed);
    if (!exit.ok) throw new Error(exit.summary);
    return event === "UserPromptSubmit" || event === "SessionStart" ? printed.trim() : undefined;
  };
}
