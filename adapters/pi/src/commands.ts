import { resolve } from "node:path";
import { isWithin } from "@bridge-harness/core/internal";

/** They only look, and Pi has no other way to search unless its person turns one on. */
const lookers = [
  "ls",
  "pwd",
  "cat",
  "head",
  "tail",
  "wc",
  "grep",
  "echo",
  "git status",
  "git diff",
  "git log",
  "git show",
];
/** A word in which the shell runs and substitutes nothing. */
const word = String.raw`(?:[\w@%+=:,./*-]|'[^']*'|"[^"$\x60\\]*")+`;
const token = new RegExp(String.raw`[ \t]*(2>&1(?!\S)|&&|\|\||[|;]|${word})`, "gy");
const joiners = ["&&", "||", "|", ";"];

/** Whether a script does nothing but run these commands, with any arguments, and look around. In doubt it does not. */
export function isPlainRunOf(script: string, commands: readonly string[], cwd: string): boolean {
  const matches = [...script.trim().matchAll(token)];
  if (matches.map(([whole]) => whole).join("") !== script.trim()) return false;
  const parts: string[][] = [[]];
  for (const [, text = ""] of matches) {
    if (joiners.includes(text)) parts.push([]);
    else if (text !== "2>&1") parts.at(-1)?.push(text);
  }
  return parts.every((words) => {
    const startsWith = (command: string): boolean => `${words.join(" ")} `.startsWith(`${command} `);
    const bare = words.map((each) => each.replace(/['"]/g, ""));
    const [program, folder = "-"] = bare;
    if (program === "cd") return words.length === 2 && !folder.startsWith("-") && isWithin(cwd, resolve(cwd, folder));
    // With `--output`, git writes a file.
    return commands.some(startsWith) || (lookers.some(startsWith) && !bare.some((each) => each.startsWith("--ou")));
  });
}
