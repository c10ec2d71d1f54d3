import { nestedTooDeeply, nestingLimit } from "@bridge-harness/system/json";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isTable, type Json } from "../change.ts";
import { appendLines, cutLines, endOfLine, lineEnding, splice } from "./lines.ts";
import type { Slot } from "./slot.ts";

type Path = readonly (string | number)[];

/** A table anywhere, or a plain key at the top of the file. */
export function tomlSlot(text: string, at: readonly string[], path: string): Slot {
  const program = parseWithinLimit(text, path);
  const document: Json = JSON.parse(JSON.stringify(getStaticTOMLValue(program)));
  const value = at.reduce<Json | undefined>((table, key) => (isTable(table) ? table[key] : undefined), document);
  const remove = () =>
    linesUnder(program, at).reduceRight((rest, { range }) => cutLines(rest, range[0], endOfLine(rest, range[1])), text);
  return {
    value,
    remove,
    write(next) {
      const written = isTable(next) ? appendLines(remove(), tableLines(at, next)) : addKey(remove(), at, next);
      try {
        parseTOML(written, { tomlVersion: "1.1" });
      } catch (cause) {
        throw new SyntaxError(`${at[0]} must be a [table] of its own for ${at.join(".")} to be added`, { cause });
      }
      return written;
    },
  };
}

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new SyntaxError(`${error.message.toLowerCase()} on line ${error.lineNumber}`);
  }
}

function parseWithinLimit(text: string, path: string): AST.TOMLProgram {
  try {
    const program = parse(text);
    if (!isTooDeep(program.body[0], 1)) return program;
  } catch (error) {
    // At thousands of levels the parser runs out of stack.
    if (!(error instanceof RangeError)) throw error;
  }
  throw nestedTooDeeply(path);
}

/** Each part of a dotted key is a level too. `depth` is that of the node if it is a table or an array. */
function isTooDeep(node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLContentNode, depth: number): boolean {
  if (node.type === "TOMLValue") return depth - 1 > nestingLimit;
  if (depth > nestingLimit) return true;
  if (node.type === "TOMLArray") return node.elements.some((element) => isTooDeep(element, depth + 1));
  return node.body.some((child) =>
    child.type === "TOMLTable"
      ? isTooDeep(child, depth + child.resolvedKey.length)
      : isTooDeep(child.value, depth + child.key.keys.length),
  );
}

/** The tables and keys that define `at` or something below it, in the order of the file. */
function linesUnder(program: AST.TOMLProgram, at: Path): (AST.TOMLTable | AST.TOMLKeyValue)[] {
  const isUnder = (path: Path) => at.every((key, index) => path[index] === key);
  return program.body[0].body.flatMap((node): (AST.TOMLTable | AST.TOMLKeyValue)[] => {
    if (node.type === "TOMLKeyValue") return isUnder(getStaticTOMLValue(node.key)) ? [node] : [];
    if (isUnder(node.resolvedKey)) return [node];
    return node.body.filter((pair) => isUnder([...node.resolvedKey, ...getStaticTOMLValue(pair.key)]));
  });
}

/** A key after the first table header would belong to that table. */
function addKey(text: string, at: readonly string[], value: Json): string {
  const eol = lineEnding(text);
  const line = `${at.map(renderKey).join(".")} = ${render(value)}`;
  const lastKey = parse(text).body[0].body.findLast((node) => node.type === "TOMLKeyValue");
  if (!lastKey && !text.startsWith("#:schema")) return line + eol + (text === "" ? "" : eol + text);
  const offset = endOfLine(text, lastKey?.range[1] ?? 0);
  return splice(text, offset, offset, eol + line);
}

function tableLines(at: readonly string[], table: Readonly<Record<string, Json | undefined>>): string[] {
  return [`[${at.map(renderKey).join(".")}]`, ...pairs(table)];
}

function pairs(table: Readonly<Record<string, Json | undefined>>): string[] {
  return Object.entries(table).flatMap(([key, value]) =>
    value === undefined ? [] : `${renderKey(key)} = ${render(value)}`,
  );
}

function render(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  if (isTable(value)) return `{ ${pairs(value).join(", ")} }`;
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

function renderKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : render(key);
}
