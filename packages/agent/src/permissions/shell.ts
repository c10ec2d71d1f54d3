import { basename, resolve } from "node:path";
import { type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word } from "unbash";
import { free, type Need, toEdit, toRead } from "./needs.ts";
import { expanded } from "./wildcards.ts";

/** Syntax that only joins commands or spells words. Anything else, such as a loop, can change what a word means. */
const plain = new Set<SyntaxNode["type"]>([
  ...(["Script", "Statement", "AndOr", "Pipeline", "Subshell", "BraceGroup", "CompoundList", "Redirected"] as const),
  ...(["Command", "Assignment", "Redirect", "FileDescriptor", "HereDoc", "HereDocDelimiter", "HereDocBody"] as const),
  ...(["HereString", "Word", "Literal", "Glob", "SingleQuoted", "DoubleQuoted", "AnsiCQuoted", "Time"] as const),
  ...(["Negation", "SimpleExpansion", "CommandExpansion", "ProcessSubstitution"] as const),
]);
/** These run the command that follows their own arguments. */
const wrappers = /^(sudo|doas|env|command|builtin|exec|nohup|nice|time|timeout|stdbuf|setsid|xargs|find|watch|npx)$/;
const shells = /^(ba|z|da|k)?sh$/;
const mostCharacters = 100_000;
const mostDepth = 5;
/** A wrapper's own options are few, and each word tried as the start of a command costs a copy of the rest. */
const mostWrapperWords = 32;
const mostFolders = 8;

/** Where a script's paths start from. */
export interface Whereabouts {
  readonly root: string;
  readonly home: string;
  /** Those that an earlier `cd` may have led to. */
  readonly folders?: readonly string[];
}

/** What a script would do: a need for each command in it, however nested, and for each file that it redirects. */
export function needsOfScript(script: string, start: Whereabouts, depth = 0): Need[] {
  const unknowable: Need = { tool: "Bash", aliases: [script], unknowable: true, effect: "act" };
  if (script.length > mostCharacters || depth > mostDepth) return [unknowable];
  const needs: Need[] = [];
  let where = start;

  function visit(node: SyntaxNode): void {
    if (node.type === "Script" && node.errors?.length) needs.push(unknowable);
    if (!plain.has(node.type)) needs.push({ tool: "Bash", effect: "act" });
    if (node.type === "Command") {
      needs.push(...needsOfCommand(node, where, depth));
      if (/^(cd|pushd|popd)$/.test(node.name?.value ?? "")) where = afterMove(node, where);
    }
    if (node.type === "Redirect") needs.push(...needsOfRedirect(node, where));
    forEachChild(node, visit);
  }
  visit(parse(script));
  return needs;
}

/** A `cd` may fail or be in a subshell, so the folders before it still count. */
function afterMove({ args }: Command, where: Whereabouts): Whereabouts {
  const last = args.at(-1);
  const reached = pathsOf(last?.type === "Word" ? last.value : "~", where);
  return { ...where, folders: [...new Set([...reached.reverse(), ...(where.folders ?? [])])].slice(0, mostFolders) };
}

/** Each file that a word may name. */
function pathsOf(word: string, { root, home, folders = [] }: Whereabouts): string[] {
  const path = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
  return word.includes("\0")
    ? []
    : [...new Set([root, ...folders.toReversed()].map((folder) => resolve(folder, path)))];
}

function needsOfCommand({ name, prefix, args }: Command, where: Whereabouts, depth: number): Need[] {
  const words = [...(name ? [name] : []), ...args];
  const values = words.map((word) => (word.type === "Word" ? word.value : word.text));
  // A variable such as PATH changes what runs, so an allow rule has to name it.
  const variables = prefix.flatMap((part) => (part.type === "Assignment" ? part.text : []));
  const spelled = words.map((word) => (word.type === "Word" && /^\S+$/.test(word.value) ? word.value : word.text));
  const starts = wrappers.test(basename(values[0] ?? "")) ? values.slice(0, mostWrapperWords) : values.slice(0, 1);
  const commands = starts.map((start, index) => [basename(start), ...values.slice(index + 1)]);
  const inner = commands.flatMap(([program = "", ...rest]) => {
    if (program === "eval") return rest.join(" ");
    const option = shells.test(program) ? rest.findIndex((word) => /^-\w*c\w*$/.test(word)) : -1;
    return option < 0 ? [] : (rest[option + 1] ?? []);
  });
  const patterns = args.flatMap((word) => (word.type === "Word" && isPattern(word) ? pathsOf(word.value, where) : []));
  const named = new Set([...values.slice(1).flatMap((value) => pathsOf(value, where)), ...patterns.flatMap(expanded)]);
  return [
    {
      tool: "Bash",
      subject: [...variables, ...spelled].join(" "),
      aliases: [spelled.join(" "), ...commands.map((command) => command.join(" "))],
      unknowable: name !== undefined && !isLiteral(name),
      effect: "act",
    },
    ...[...named].map((path) => free(toRead(where.root, path))),
    ...inner.flatMap((script) => needsOfScript(script, where, depth + 1)).map(free),
  ];
}

function needsOfRedirect({ operator, target }: Redirect, where: Whereabouts): Need[] {
  if (!target || target.value === "/dev/null" || (operator.endsWith("&") && /^(\d+|-)$/.test(target.value))) return [];
  const needs = pathsOf(target.value, where).map((path) => (operator === "<" ? toRead : toEdit)(where.root, path));
  const known = isLiteral(target) && !target.text.startsWith("~") && needs.length === 1 && !where.folders;
  return known ? needs : [...needs.map(free), { tool: "Bash", effect: "act" }];
}

function isLiteral({ parts = [] }: Word): boolean {
  return parts
    .flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]))
    .every(({ type }) => type === "Literal" || type === "SingleQuoted" || type === "AnsiCQuoted");
}

function isPattern({ parts = [] }: Word): boolean {
  return parts.some(({ type }) => type === "Glob" || type === "BraceExpansion");
}
