import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { BridgeError, type ErrorCode } from "../errors.ts";
import { checkNesting } from "./nesting.ts";
import { foldKey } from "./spelling.ts";

/**
 * Reads JSON as people type it: with comments, trailing commas, and the known `keys` in any spelling, so that
 * `unread_days` is not ignored as unknown. An empty text is an empty object.
 */
export function parseTypedJson(text: string, path: string, keys: readonly string[], code: ErrorCode): unknown {
  checkNesting(text, path, code);
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const problem = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new BridgeError(code, `${path}, line ${line}: ${problem}.`);
  }
  const known = new Map(keys.map((key) => [foldKey(key), key]));
  const respell = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(respell);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [known.get(foldKey(key)) ?? key, respell(inner)]),
    );
  };
  return respell(json ?? {});
}

/** How the top-level `key` is spelled in this text, for an edit that must find it. */
export function typedKey(text: string, key: string): string {
  return Object.keys(parse(text) ?? {}).find((typed) => foldKey(typed) === foldKey(key)) ?? key;
}
