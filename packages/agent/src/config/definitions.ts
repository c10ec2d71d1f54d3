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
}

export type Definitions = ReadonlyMap<string, Definition>;

const fields = z.record(z.string(), z.unknown());
const mostFolderDepth = 3;

/** A command in a subfolder is named `folder:name`. */
export async function loadCommands(folders: readonly Folder[]): Promise<Definitions> {
  const commands = await loadMarkdown(folders, "commands");
  return byName(commands.map((each) => ({ ...each, description: each.description || firstLine(each.body) })));
}

export async function loadAgents(folders: readonly Folder[]): Promise<Definitions> {
  return byName((await loadMarkdown(folders, "agents")).filter(({ description }) => description));
}

/** A folder with no readable description is not a skill. */
export async function loadSkills(folders: readonly Folder[]): Promise<Definitions> {
  const skills: Definition[] = [];
  for (const { path, project } of folders) {
    for (const name of await namesIn(join(path, "skills"))) {
      const skill = await load(join(path, "skills", name, "SKILL.md"), name, project);
      if (skill?.description) skills.push({ ...skill, name });
    }
  }
  return byName(skills);
}

/** Another file of a skill. One of the user's is confined to its own folder, wherever that is linked from. */
export function readBeside({ file, project }: Definition, name: string): Promise<string | undefined> {
  return readText(join(dirname(file), name), name === "SKILL.md" ? project : dirname(file));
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
  const entries = frontMatter(header).map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ""), value] as const);
  const field = (key: string) => {
    const value = entries.find(([found]) => found === key)?.[1];
    return value === undefined || value === null ? undefined : [value].flat().join(", ").trim();
  };
  const list = (key: string) => splitRules(field(key) ?? "");
  return {
    name: field("name") || name,
    description: field("description") ?? "",
    body: body.trim(),
    file,
    project,
    model: field("model") || undefined,
    argumentHint: field("argumenthint"),
    allowedTools: list("allowedtools"),
    tools: field("tools") === undefined ? undefined : list("tools"),
    disallowedTools: list("disallowedtools"),
    hiddenFromModel: field("disablemodelinvocation") === "true",
  };
}

/** People write headers that are not YAML, such as `argument-hint: [file] [line]`. Those are read a key at a time. */
function frontMatter(header: string): [string, unknown][] {
  return header.split(/\n(?=[\w-]+:)/).flatMap((entry): [string, unknown][] => {
    const document = parseDocument(entry);
    const parsed = document.errors.length === 0 && !/: *\*/.test(entry) && fields.safeParse(document.toJS()).data;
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
