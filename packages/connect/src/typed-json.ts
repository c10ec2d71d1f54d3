import { BridgeError, type ErrorCode } from "@bridge-harness/core";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

/**
 * Reads JSON as people type it: with comments, trailing commas, and the known `keys` in any spelling, so that
 * `unread_days` is not ignored as unknown. An empty text is an empty object.
 */
export function parseTypedJson(text: string, path: string, keys: readonly string[], code: ErrorCode): unknown {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const problem = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new BridgeError(code, `${path}, line ${line}: ${problem}.`);
  }
  const known = new Map(keys.map((key) => [loosely(key), key]));
  const respell = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(respell);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [known.get(loosely(key)) ?? key, respell(inner)]),
    );
  };
  return respell(json ?? {});
}

/** How the top-level `key` is spelled in this text, for an edit that must find it. */
export function typedKey(text: string, key: string): string {
  return Object.keys(parse(text) ?? {}).find((typed) => loosely(typed) === loosely(key)) ?? key;
}

function loosely(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}
