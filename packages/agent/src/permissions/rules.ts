import { parse, relative, resolve } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { type DenyRule, rulesOfPermissions } from "@bridge-harness/core/guards";
import { quote } from "@bridge-harness/system";
import picomatch from "picomatch";
import { isWithin, type Need } from "./needs.ts";

/** `Tool` or `Tool(pattern)`, as Claude Code's settings write it. */
export interface Rule {
  readonly text: string;
  /** Whether it permits the need, as an allow rule. */
  covers(need: Need): boolean;
  /** Whether it bears on the need under any spelling, as a deny or an ask rule. */
  touches(need: Need): boolean;
  isFor(tool: string): boolean;
}

export const ruleKinds = ["allow", "ask", "deny"] as const;

export interface Rules extends Readonly<Record<(typeof ruleKinds)[number], readonly Rule[]>> {
  /** The settings file that forbids the mode `allow-all`, if one does. */
  readonly barsAllowAll?: string;
}

/** What the paths in a rule start from. */
export interface RuleBases {
  readonly cwd: string;
  readonly root: string;
  /** Of the repository. */
  readonly top: string;
  readonly home: string;
}

const families = Object.entries({
  bash: ["shell"],
  read: ["read_file", "search", "grep", "glob", "ls", "notebookread"],
  edit: ["edit_file", "edit_notebook", "write", "multiedit", "notebookedit"],
  webfetch: ["web_fetch"],
  websearch: ["web_search"],
  task: ["subagent", "agent"],
  skill: ["read_skill"],
  todowrite: ["todo"],
});

/** The calls of other tools have nothing that a pattern could match. */
const withSubjects = ["bash", "read", "edit", "webfetch", "task", "skill"];

/** An allow rule has to name what it allows. Only the tools of one MCP server can be a wildcard. */
export function parseAllowRule(typed: string, bases: RuleBases, origin: string): Rule {
  if (!/^[^(]*\*/.test(typed) || /^\s*mcp__[^*]+__/i.test(typed)) return parseRule(typed, bases, origin);
  throw new BridgeError(
    "INVALID_INPUT",
    `${quote(typed)} in ${origin} names no tool. Name one, or use --mode allow-all.`,
  );
}

export function parseRule(typed: string, bases: RuleBases, origin: string): Rule {
  const text = typed.trim();
  const [, name, inner] = /^([^\s()]+)\s*(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!name) {
    const remedy = 'Write Tool or Tool(pattern), such as "Bash(npm test:*)".';
    throw new BridgeError("INVALID_INPUT", `${quote(typed)} in ${origin} is not a rule. ${remedy}`);
  }
  const folded = name.toLowerCase();
  const family = families.find(([, names]) => names.includes(folded))?.[0] ?? folded;
  // `mcp__server` stands for all of that server's tools.
  const names = wildcard(/^mcp__(?!.*__)/.test(family) ? `${family}__*` : family);
  const isFor = (tool: string) => names.test(tool.toLowerCase());
  const pattern = inner?.trim();
  if (!pattern || pattern === "*") {
    const always = ({ tool }: Need) => isFor(tool);
    return { text, isFor, covers: always, touches: always };
  }
  if (!withSubjects.includes(family)) return { text, isFor, covers: () => false, touches: ({ tool }) => isFor(tool) };
  const exactly = matcher(family, pattern, bases, false);
  const loose = startsOf(bases).map((start) => matcher(family, pattern, start, true));
  const loosely = (spelling: string) => loose.some((matches) => matches(spelling));
  return {
    text,
    isFor,
    covers: ({ tool, subject }) => isFor(tool) && subject !== undefined && exactly(subject),
    touches: ({ tool, subject, aliases = [] }) =>
      isFor(tool) && [subject, ...aliases].some((spelling) => spelling !== undefined && loosely(spelling)),
  };
}

/** The rules in a line such as `Read, Bash(git add:*) Edit`. */
export function splitRules(line: string): string[] {
  return line.match(/[^\s,()]+(\(.*?\)(?=[\s,]|$))?/g) ?? [];
}

/** Deny rules in the form that the bridge's `attach` takes, which also leaves their files out of a diff. */
export function filesDenied(rules: readonly Rule[], bases: RuleBases): DenyRule[] {
  const texts = rules.filter((rule) => rule.isFor("Read")).map(({ text }) => text.replace(/^[^(]*/, "Read"));
  return startsOf(bases).flatMap((start) => rulesOfPermissions(texts, start, "the agent's rules"));
}

/** What the project denies stays denied, in whichever of its folders the agent starts. */
function startsOf(bases: RuleBases): RuleBases[] {
  return [bases, { ...bases, cwd: bases.root }, { ...bases, cwd: bases.top, root: bases.top }];
}

function matcher(family: string, pattern: string, bases: RuleBases, nocase: boolean): (subject: string) => boolean {
  if (family === "read" || family === "edit") return pathMatcher(pattern, bases, nocase);
  const text = family === "webfetch" ? pattern.replace(/^domain:\s*/i, "").toLowerCase() : pattern.replace(/\s+/g, " ");
  // `npm test:*` is `npm test` with any arguments or none, and not `npm testing`.
  const prefix = family === "bash" ? /^(.+?) ?[: ]\*$/s.exec(text)?.[1] : undefined;
  const forms = (prefix ? [prefix, `${prefix} *`] : [text]).map((form) => wildcard(form, nocase));
  return (subject) => forms.some((form) => form.test(subject));
}

function wildcard(pattern: string, nocase = false): RegExp {
  const pieces = pattern.split(/\*+/).map((piece) => piece.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`, nocase ? "si" : "s");
}

/** As in `.gitignore`: a bare name matches at any depth, and a folder stands for all that is in it. */
function pathMatcher(pattern: string, { cwd, root, home }: RuleBases, nocase: boolean): (path: string) => boolean {
  const [, start = "", rest = ""] = /^(\/\/|\/|~\/|(?:\.\.?\/)*)(.*?)\/?$/s.exec(pattern) ?? [];
  const base = { "//": parse(root).root, "/": root, "~/": home }[start] ?? resolve(cwd, start);
  const glob = (start || rest.includes("/") ? rest : `**/${rest}`) || "**";
  const matches = picomatch([glob, `${glob}/**`], { dot: true, nocase, nonegate: true });
  return (path) => isWithin(base, path) && matches(relative(base, path));
}
