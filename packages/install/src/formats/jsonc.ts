// The one editor of JSON and JSONC. Uninstalling must give a file back byte for byte, and jsonc-parser's `modify` lays
// out neighbouring lines afresh and drops comments on removal. So only its tree is used.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from "jsonc-parser";
import { itemKey, type Json } from "../change.ts";
import { lineEnding, lineNumber, splice } from "./lines.ts";
import type { Slot } from "./slot.ts";

export function jsonSlot(text: string, at: readonly string[]): Slot {
  const { node, missing } = descend(text, at);
  if (!node || missing.length > 0) return emptySlot(text, node, missing, (value) => value);
  return filledSlot(text, node);
}

export function jsonItemSlot(text: string, at: readonly string[], item: Json): Slot {
  const { node, missing } = descend(text, at);
  if (node && missing.length === 0 && node.type !== "array") throw wrongType(text, node, at, "an array");
  const items = missing.length === 0 ? node?.children : undefined;
  const found = items?.find((child) => itemKey(getNodeValue(child)) === itemKey(item));
  if (found) return filledSlot(text, found);
  return { value: undefined, write: (value) => appendJsonItem(text, at, value), remove: () => text };
}

/** Adds an item at the end of an array, which is made if it is missing. Comments and layout stay as they were typed. */
export function appendJsonItem(text: string, at: readonly string[], item: Json): string {
  const { node, missing } = descend(text, at);
  if (!node || missing.length > 0) return emptySlot(text, node, missing, (value) => [value]).write(item);
  if (node.type !== "array") throw wrongType(text, node, at, "an array");
  return append(text, node, "", item);
}

/** Removes an object or array that holds nothing, not even a comment. */
export function pruneJson(text: string, at: readonly string[]): string {
  const { node, missing } = descend(text, at);
  if (!node || missing.length > 0 || !/^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)))) return text;
  return node.parent ? remove(text, node) : splice(text, node.offset, endOf(node)).replace(/\r?\n$/, "");
}

/** The deepest node on the way to `at`, and the keys that are missing below it. */
function descend(text: string, at: readonly string[]): { node?: Node; missing: readonly string[] } {
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new SyntaxError(`${cause.toLowerCase()} on line ${lineNumber(text, error.offset)}`);
  }
  if (!node) return { missing: at };
  for (const [depth, key] of at.entries()) {
    if (node.type !== "object") throw wrongType(text, node, at.slice(0, depth), "an object");
    // Of two equal keys the last one counts, as in JSON.parse.
    const next: Node | undefined = node.children?.findLast((pair) => pair.children?.[0]?.value === key)?.children?.[1];
    if (!next) return { node, missing: at.slice(depth) };
    node = next;
  }
  return { node, missing: [] };
}

function wrongType(text: string, node: Node, at: readonly string[], wanted: string): SyntaxError {
  return new SyntaxError(`${at.join(".") || "the value"} on line ${lineNumber(text, node.offset)} is not ${wanted}`);
}

function emptySlot(text: string, parent: Node | undefined, keys: readonly string[], wrap: (value: Json) => Json): Slot {
  const nest = (path: readonly string[], value: Json) =>
    path.reduceRight<Json>((inner, key) => ({ [key]: inner }), wrap(value));
  return {
    value: undefined,
    remove: () => text,
    write(value) {
      if (parent) return append(text, parent, `${JSON.stringify(keys[0])}: `, nest(keys.slice(1), value));
      const eol = lineEnding(text);
      return text + (text === "" || text.endsWith("\n") ? "" : eol) + render(text, nest(keys, value), "") + eol;
    },
  };
}

function filledSlot(text: string, node: Node): Slot {
  return {
    value: getNodeValue(node),
    write: (value) => splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset))),
    remove: () => remove(text, node),
  };
}

function append(text: string, parent: Node, key: string, value: Json): string {
  const eol = lineEnding(text);
  const close = endOf(parent) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const closesOnOwnLine = text.slice(tail, close).includes("\n");
  const outer = indentAt(text, parent.offset);
  const indent = last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + indentUnit(text);
  const lines = eol + indent + key + render(text, value, indent);
  if (!last) return splice(text, tail, tail, closesOnOwnLine ? lines : lines + eol + outer);

  const entry = closesOnOwnLine ? lines : ` ${key}${JSON.stringify(value)}`;
  if (commaIn(text, endOf(last), close) !== undefined) return splice(text, tail, tail, `${entry},`);
  return splice(splice(text, tail, tail, entry), endOf(last), endOf(last), ",");
}

function remove(text: string, value: Node): string {
  const entry = value.parent?.type === "property" ? value.parent : value;
  const { parent } = entry;
  if (!parent?.children) return "";
  const index = parent.children.indexOf(entry);
  const [previous, next] = [parent.children[index - 1], parent.children[index + 1]];
  const close = endOf(parent) - 1;
  const commaAfter = commaIn(text, endOf(entry), next?.offset ?? close);
  let rest = commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1);

  // The line break before the entry stays if more follows on its line, which a comment above would swallow.
  const start = text.slice(0, entry.offset).trimEnd().length;
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(endOf(entry)));
  const keepsBreak = !endsLine && text.slice(start, entry.offset).includes("\n");
  rest = splice(rest, keepsBreak ? entry.offset : start, endOf(entry));

  const commaBefore = previous && commaAfter === undefined ? commaIn(text, endOf(previous), entry.offset) : undefined;
  if (commaBefore !== undefined) return splice(rest, commaBefore, commaBefore + 1);
  return rest.slice(0, parent.offset + 1) + rest.slice(parent.offset + 1).replace(/^\s+(?=[\]}])/, "");
}

/** Looks between two entries, where there are only comments, space and at most one comma. */
function commaIn(text: string, start: number, end: number): number | undefined {
  const between = text.slice(start, end);
  for (const { index } of between.matchAll(/,/g)) {
    if (stripComments(between.slice(0, index + 1)).endsWith(",")) return start + index;
  }
  return undefined;
}

function render(text: string, value: Json, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
