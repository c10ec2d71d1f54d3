import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { splitRules } from "../permissions/rules.ts";
import { ifMissing, namesIn, readText } from "./files.ts";
import type { Folder } from "./places.ts";

/** A command, a skill or a subagent: Markdown with front matter. */
export interface Definition {
  readonly name: string;
  readonly description: string;
  readonly body: string;
  /** A Markdown file without one, such as a README, is no subagent. */
  readonly hasHeader: boolean;
  readonly file: string;
  /** The project, if it is not the user's own. */
  readonly project?: string;
  readonly model?: string;
  readonly argumentHint?: string;
  /** The rules that a command or a skill allows for its turn. */
  readonly allowedTools: readonly string[];
  /** The only tools that a subagent has. */
  readonly tools?: readonly string[];
  readonly disallowedTools: readonly string[];
  /** A skill that only the person may start. */
  readonly hiddenFromModel: boolean;
  /** A skill that only the model may open. */
  readonly hiddenFromPerson: boolean;
  /** By which its text names its arguments, in order. */
  readonly argumentNames: readonly string[];
  /** The most model requests that a subagent makes. */
  readonly maxTurns?: number;
  /** The files that a rule is about. */
  readonly paths: readonly string[];
  /** As the header has them, valid or not. */
  readonly hooks?: unknown;
  /** The keys that confine it in Claude Code, in a way that this agent has not. */
  readonly unkeptGuards: readonly string[];
  /** The other keys that mean nothing here. */
  readonly skipped: readonly string[];
}

export type Definitions = ReadonlyMap<string, Definition>;

const fields = z.record(z.string(), z.unknown());
const mostFolderDepth = 3;
/** The keys that are read, then those that only describe. Letter case, `-` and `_` do not count in a key. */
const knownKeys = [
  ...["name", "description", "whentouse", "model", "argumenthint", "arguments", "allowedtools", "tools"],
  ...["disallowedtools", "disablemodelinvocation", "userinvocable", "maxturns", "hooks"],
  ...["license", "metadata", "version", "author", "compatibility"],
];
/** For each key that can confine a subagent or a skill, the values that do not. */
const unconfined = new Map(
  Object.entries({
    permissionmode: /^(default|manual|acceptEdits|auto|bypassPermissions)$/i,
    isolation: /^(none)?$/i,
    agent: /^general-purpose$/i,
  }),
);

/** A command in a subfolder is named `folder:name`. */
export async function loadCommands(folders: readonly Folder[]): Promise<Definitions> {
  return byName(await loadMarkdown(folders, "commands"));
}

export async function loadAgents(folders: readonly Folder[]): Promise<Definitions> {
  return byName((await loadMarkdown(folders, "agents")).filter(({ hasHeader }) => hasHeader));
}

export async function loadSkills(folders: readonly Folder[]): Promise<Definitions> {
  const skills: Definition[] = [];
  for (const { path, project } of folders) {
    for (const name of await namesIn(join(path, "skills"))) {
      const skill = await load(join(path, "skills", name, "SKILL.md"), name, project);
      if (skill) skills.push({ ...skill, name });
    }
  }
  return byName(skills);
}

/** Another file of a skill. It is confined to the skill's own folder, wherever that is linked from. */
export function readBeside({ file }: Definition, name: string): Promise<string | undefined> {
  return readText(join(dirname(file), name), dirname(file));
}

export async function loadMarkdown(folders: readonly Folder[], kind: string): Promise<Definition[]> {
  const found: Definition[] = [];
  async function walk({ path, project }: Folder, steps: string[]): Promise<void> {
    for (const name of await namesIn(join(path, kind, ...steps))) {
      const file = join(path, kind, ...steps, name);
      if (/\.md$/i.test(name)) {
        const definition = await load(file, [...steps, name.slice(0, -3)].join(":"), project);
        if (definition) found.push(definition);
      } else if (steps.length < mostFolderDepth && (await stat(file).catch(ifMissing))?.isDirectory()) {
        await walk({ path, project }, [...steps, name]);
      }
    }
  }
  for (const folder of folders) await walk(folder, []);
  return found;
}

async function load(file: string, name: string, project: string | undefined): Promise<Definition | undefined> {
  const text = await readText(file, project);
  if (text === undefined) return undefined;
  const [, header = "", body = text] =
    /^---[ \t]*\n(.*?)\n?^---[ \t]*$(.*)/ms.exec(text.startsWith("---") ? text : "") ?? [];
  const entries = frontMatter(header).map(([typed, value]) => ({
    typed,
    key: typed.toLowerCase().replace(/[_-]/g, ""),
    value,
  }));
  const raw = (key: string) => entries.find((entry) => entry.key === key)?.value ?? undefined;
  const field = (key: string) => (raw(key) === undefined ? undefined : [raw(key)].flat().join(", ").trim());
  const unkeptGuards = entries.filter(({ key }) => unconfined.get(key)?.test(field(key) ?? "") === false);
  const skipped = entries.filter((entry) => !knownKeys.includes(entry.key) && !unkeptGuards.includes(entry));
  const list = (key: string) => splitRules(field(key) ?? "");
  return {
    name: field("name") || name,
    description: [field("description") || firstLine(body.trim()), field("whentouse")].filter(Boolean).join(" "),
    hasHeader: entries.length > 0,
    body: body.trim(),
    file,
    project,
    model: field("model") || undefined,
    argumentHint: field("argumenthint"),
    allowedTools: list("allowedtools"),
    tools: field("tools") === undefined ? undefined : list("tools"),
    disallowedTools: list("disallowedtools"),
    hiddenFromModel: /^(true|yes|on|1)$/i.test(field("disablemodelinvocation") ?? ""),
    hiddenFromPerson: /^(false|no|off|0)$/i.test(field("userinvocable") ?? ""),
    argumentNames: field("arguments")?.match(/\w+/g) ?? [],
    maxTurns: Number(field("maxturns")) || undefined,
    // A comma inside braces belongs to its pattern.
    paths:
      field("paths")
        ?.match(/(\{[^}]*\}|[^,\n])+/g)
        ?.flatMap((line) => line.replace(/^[\s-]+/, "").trim() || []) ?? [],
    hooks: raw("hooks"),
    unkeptGuards: unkeptGuards.map(({ typed }) => typed),
    skipped: skipped.map(({ typed }) => typed),
  };
}

/** People write headers that are not YAML, such as `argument-hint: [file] [line]`. Those are read a key at a time. */
function frontMatter(header: string): [string, unknown][] {
  return header.split(/\n(?=[\w-]+:)/).flatMap((entry): [string, unknown][] => {
    const document = parseDocument(entry);
    // To YAML, a value that starts with `*` refers to another.
    const parsed =
      document.errors.length === 0 &&
      !/^ *([\w-]+:|-( +[\w-]+:)?) *\*/m.test(entry) &&
      fields.safeParse(document.toJS()).data;
    const [, key, value] = /^([\w-]+):(.*)/s.exec(entry) ?? [];
    return parsed ? Object.entries(parsed) : key ? [[key, value]] : [];
  });
}

function firstLine(body: string): string {
  return body.replace(/^#+ */, "").split("\n", 1).join("").slice(0, 80);
}

function byName(definitions: readonly Definition[]): Definitions {
  return new Map(definitions.map((definition) => [definition.name.toLowerCase(), definition]));
}
