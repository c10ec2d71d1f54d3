import { existsSync } from "node:fs";
import { isAbsolute, posix, relative, sep } from "node:path";
import { BridgeError } from "../errors.ts";
import { quote } from "../text.ts";

const longestPattern = 512;
const mostAlternatives = 64;

/** A path or glob as typed, relative to the project's root and with forward slashes. `.` is the whole project. */
export function projectPattern(typed: string, root: string, cwd: string): string {
  const refuse = (cause: string): BridgeError => new BridgeError("INVALID_INPUT", `the path ${quote(typed)} ${cause}.`);
  const text = typed.trim();
  if (text === "") throw refuse("is empty");
  const fromRoot = isAbsolute(text) ? relative(root, text) : `${relative(root, cwd) || "."}${sep}${text}`;
  const path = posix.normalize(fromRoot.replaceAll("\\", "/")).replace(/\/$/, "").normalize("NFC");
  const isDottedFolder = /.\.\w+$/.test(path) && (/[/\\]$/.test(text) || isFolder(`${root}/${path}`));
  const pattern = isDottedFolder ? `${path}/**` : path;
  if (pattern === ".." || pattern.startsWith("../")) throw refuse(`is outside the project at ${quote(root)}`);
  if (Buffer.byteLength(pattern) > longestPattern) throw refuse(`is longer than ${longestPattern} bytes`);
  if (!alternatives(pattern)) throw refuse(`has more than ${mostAlternatives} alternatives in braces`);
  return pattern;
}

/**
 * Whether some path is covered by both, in any letter case. A last name with no wildcard and no extension
 * covers what is beneath it too.
 * `*`, `?`, `**` and `{a,b}` are special; square brackets are not, since real folders have them (`app/[id]`).
 * Glob libraries match a pattern against a path, not against another pattern.
 */
export function overlap(first: string, second: string): boolean {
  const [left, right] = [first, second].map((pattern) => (alternatives(pattern.toLowerCase()) ?? []).map(segments));
  return left?.some((a) => right?.some((b) => meet(a, b, "**", namesMeet))) ?? false;
}

/** Whether a pattern covers one file, whose name is taken as it is. */
export function covers(pattern: string, path: string): boolean {
  const literal = path.toLowerCase().replace(/[*?]/g, "\0").split("/");
  return (alternatives(pattern.toLowerCase()) ?? []).some((one) => meet(segments(one), literal, "**", namesMeet));
}

function isFolder(path: string): boolean {
  return existsSync(`${path}/`);
}

function alternatives(pattern: string): string[] | undefined {
  const done: string[] = [];
  const todo = [pattern];
  for (let next = todo.pop(); next !== undefined; next = todo.pop()) {
    const [, before, choices, after] = /^(.*)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(next) ?? [];
    if (choices === undefined) done.push(next);
    else todo.push(...choices.split(",").map((choice) => `${before}${choice}${after}`));
    if (done.length + todo.length > mostAlternatives) return undefined;
  }
  return done;
}

function segments(pattern: string): string[] {
  const names = pattern.split("/").filter((name) => name !== "" && name !== ".");
  // Nothing lies beneath `a.md`, or it would overlap `**/*.ts`; `projectPattern` turns a folder `v1.2` into `v1.2/**`.
  return /[*?]|.\.\w+$/.test(names.at(-1) ?? "") ? names : [...names, "**"];
}

function namesMeet(a: string, b: string): boolean {
  return meet([...a], [...b], "*", (x, y) => x === y || x === "?" || y === "?");
}

/** Whether two sequences, in which `any` stands for any run of items, can spell the same thing. */
function meet(
  a: readonly string[],
  b: readonly string[],
  any: string,
  same: (x: string, y: string) => boolean,
): boolean {
  const reached = new Set([0]);
  const width = b.length + 1;
  for (const state of reached) {
    const [x, y] = [a[Math.floor(state / width)], b[state % width]];
    if (x === undefined && y === undefined) return true;
    if (x === any || y === any) {
      if (x !== undefined) reached.add(state + width);
      if (y !== undefined) reached.add(state + 1);
    } else if (x !== undefined && y !== undefined && same(x, y)) reached.add(state + width + 1);
  }
  return false;
}
