import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isRepository } from "@bridge-harness/core/internal";
import { BridgeError, quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import type { TurnTool } from "../backend.ts";
import { defineTool } from "./define.ts";
import type { Project } from "./project.ts";

/** Every host hands its model a result of this size whole. */
const pageCharacters = 20_000;
const largestFile = 25 * 1024 * 1024;
const longestMatch = 300;
const place = { path: z.optional(z.string()), offset: z.optional(z.number()) };

export function readingTools(project: Project): TurnTool[] {
  return [
    defineTool(
      "project_list_files",
      "List the project's files, or all under the folder at path.",
      place,
      async (input) => page((await list(project, input.path)) || "No files.", input.offset),
    ),
    defineTool(
      "project_read_file",
      "Read a text file of the project, from its start, a line, or the offset that the page before gave.",
      { ...place, path: z.string(), line: z.optional(z.number()) },
      async ({ path, line = 1, offset }) => {
        const text = (await textFile(await project.toRead(path))).toString();
        const before = text.split(/(?<=\n)/, Math.max(line - 1, 0)).join("");
        return page(text, offset || before.length) || "[There is no text here.]";
      },
    ),
    defineTool(
      "project_search_files",
      "Find the lines that match a POSIX extended regular expression, in the project or under path.",
      { pattern: z.string(), ...place },
      async ({ pattern, path, offset }) => page((await search(project, pattern, path)) || "No line matches.", offset),
    ),
  ];
}

export async function textFile(path: string): Promise<Buffer> {
  const found = await stat(path);
  const bytes = found.isFile() && found.size <= largestFile ? await readFile(path) : undefined;
  if (bytes && !bytes.includes(0)) return bytes;
  throw new BridgeError("INVALID_INPUT", `${quote(basename(path))} is not a text file of at most 25 MiB.`);
}

function page(text: string, offset = 0): string {
  const start = Math.max(Math.floor(offset), 0);
  const most = text.slice(start, start + pageCharacters);
  if (start + most.length >= text.length) return most;
  const shown = most.slice(0, most.lastIndexOf("\n") + 1) || most.replace(/\p{Cs}$/u, "");
  return `${shown}\n[For the rest, call again with offset: ${start + shown.length}.]`;
}

/** Where git is run, and which part of that folder is meant. */
async function scopeOf(project: Project, typed = "."): Promise<{ folder: string; paths: string[] }> {
  const path = await project.toRead(typed);
  if ((await stat(path)).isDirectory()) return { folder: path, paths: [] };
  return { folder: dirname(path), paths: ["--", `:(literal)${basename(path)}`] };
}

function grep({ root }: Project): string[] {
  const among = isRepository(root) ? "--untracked" : "--no-index";
  return ["grep", among, "--exclude-standard", "-z", "--no-color", "--no-column", "--no-full-name"];
}

async function list(project: Project, typed: string | undefined): Promise<string> {
  const { folder, paths } = await scopeOf(project, typed);
  // `ls-files` needs a repository. Every file that has a line matches the empty pattern.
  const args = isRepository(project.root) ? ["ls-files", "-coz", "--exclude-standard"] : [...grep(project), "-le", ""];
  const names = new Set((await project.git(folder, [...args, ...paths])).split("\0").filter(Boolean));
  const open = [...names].map((name) => join(folder, name)).filter((path) => project.isOpen(path));
  return open.map((path) => project.nameOf(path)).join("\n");
}

async function search(project: Project, pattern: string, typed: string | undefined): Promise<string> {
  const { folder, paths } = await scopeOf(project, typed);
  const found = await project.git(folder, [...grep(project), "-nIEe", pattern, ...paths]);
  const isShown = new Map<string, boolean>();
  const lines: string[] = [];
  for (const [, name = "", number, text = ""] of found.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n?/gy)) {
    const path = join(folder, name);
    if (!isShown.has(path)) isShown.set(path, project.isOpen(path) && !(await project.isNewSecret(path)));
    if (isShown.get(path)) lines.push(`${project.nameOf(path)}:${number}:${text.slice(0, longestMatch)}`);
  }
  return lines.join("\n");
}
