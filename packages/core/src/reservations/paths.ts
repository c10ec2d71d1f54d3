import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { BridgeError, quote } from "@bridge-harness/system";
import { realPath } from "../identity/project.ts";
import { countAlternatives, mostAlternatives } from "./globs.ts";

const longestPattern = 512;

/** A path or glob as typed, relative to the project's root and with forward slashes. `.` is the whole project. */
export function projectPattern(typed: string, root: string, cwd: string): string {
  const refuse = (cause: string): BridgeError => new BridgeError("INVALID_INPUT", `the path ${quote(typed)} ${cause}.`);
  const text = typed.trim();
  if (text === "") throw refuse("is empty");
  const path = pathInProject(text.replaceAll("\\", "/"), root, cwd);
  if (path === undefined) throw refuse(`is outside the project at ${quote(root)}`);
  const isDottedFolder = /.\.\w+$/.test(path) && (/[/\\]$/.test(text) || existsSync(`${root}/${path}/`));
  const pattern = isDottedFolder ? `${path}/**` : path;
  if (Buffer.byteLength(pattern) > longestPattern) throw refuse(`is longer than ${longestPattern} bytes`);
  if (countAlternatives(pattern) > mostAlternatives) {
    throw refuse(`has more than ${mostAlternatives} alternatives in braces`);
  }
  return pattern;
}

/**
 * A path from the project's root, or nothing if it is outside. Symbolic links that lead into the project are followed,
 * as `/tmp` does to `/private/tmp` on macOS. Those within it are not, so that a glob covers the names that it shows.
 */
export function pathInProject(path: string, root: string, cwd: string): string | undefined {
  const absolute = resolve(realPath(cwd), path);
  if (isWithin(root, absolute)) return fromRoot(root, absolute);
  const [top, ...names] = absolute.split(sep);
  for (let reached = `${top}${sep}`; names.length > 0 && existsSync(reached); ) {
    reached = realPath(join(reached, names.shift() ?? ""));
    if (isWithin(root, reached)) return fromRoot(root, join(reached, names.join(sep)));
  }
  return undefined;
}

export function isWithin(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function fromRoot(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/").normalize("NFC") || ".";
}
