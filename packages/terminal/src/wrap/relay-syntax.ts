import * as z from "zod/mini";

/** What a program asked to have sent, or why its request cannot be understood. */
export type Relay =
  | { readonly to: string; readonly body: string; readonly data?: unknown; readonly replyTo?: string }
  | { readonly problem: string };

/** What the lines so far leave open. */
export interface Context {
  /** The marker that opened a code fence. */
  readonly fence?: string;
  /** The text of a block so far. */
  readonly block?: string;
  /** The last line ended in a backslash: a program that folds its own lines may part one from what it escapes. */
  readonly escaped?: boolean;
}

const open = "[[RELAY]]";
const close = "[[/RELAY]]";
const longestBlock = 1024 * 1024;

/** Indentation, and the bullets that agent programs put before a model's answer. */
const margin = /^[\s●⏺•◦✦]+/u;
/** A prompt or a quotation shows what the program was told, not what it says. */
const quotation = /^[│┃|]?\s*[>❯›#]/u;

const blockSchema = z.object({
  to: z.string(),
  type: z.optional(z.string()),
  body: z.optional(z.string()),
  data: z.optional(z.unknown()),
  reply_to: z.optional(z.string()),
});

/** Reads one line of output. Pure, so that lines which may yet be redrawn can be read again. */
export function readLine(line: string, context: Context): { relays: Relay[]; context: Context } {
  const text = line.replace(margin, "").trimEnd();
  const [, marker, info] = /^(`{3,}(?!.*`)|~{3,})(.*)/.exec(text) ?? [];
  if (context.fence) return { relays: [], context: marker?.startsWith(context.fence) && !info ? {} : context };

  if (context.block !== undefined) {
    if (text.startsWith(open) || text.startsWith("@relay:") || context.block.length > longestBlock) {
      const next = readLine(line, {});
      return { ...next, relays: [...unfinished(context), ...next.relays] };
    }
    if (!text.includes(close)) return { relays: [], context: { block: `${context.block} ${text}` } };
    return readBlocks(`${open}${context.block} ${text}`);
  }

  if (marker) return { relays: [], context: { fence: marker } };
  const inert = quotation.test(text) || (context.escaped && (text.startsWith("@relay:") || text.startsWith(open)));
  if (inert) return { relays: [], context: { escaped: text.endsWith("\\") } };

  const [, to, body] = /^@relay:(\S*)\s*(.*)$/su.exec(text) ?? [];
  if (to === undefined) return readBlocks(text);
  const relay =
    to && body ? { to: to.replace(/[:,]$/, ""), body } : { problem: "a relay line needs a name and a text" };
  return { relays: [relay], context: {} };
}

/** The complaint about a block that will not be closed now. */
export function unfinished(context: Context): Relay[] {
  return context.block === undefined ? [] : [{ problem: "a relay block was never closed" }];
}

/** Makes text inert, should a program print it back. */
export function escapeRelays(text: string): string {
  return text.replace(/@relay:|\[\[RELAY\]\]/g, "\\$&");
}

function readBlocks(text: string): { relays: Relay[]; context: Context } {
  const relays: Relay[] = [];
  // A marker in prose, with no JSON after it, opens nothing.
  const opening = /(?<![\\`])\[\[RELAY\]\](?=\s*\{)|^\[\[RELAY\]\]/g;
  while (opening.test(text)) {
    const end = text.indexOf(close, opening.lastIndex);
    if (end < 0) return { relays, context: { block: text.slice(opening.lastIndex) } };
    relays.push(parseBlock(text.slice(opening.lastIndex, end)));
    opening.lastIndex = end;
  }
  return { relays, context: { escaped: text.endsWith("\\") } };
}

function parseBlock(source: string): Relay {
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch {
    return { problem: "a relay block is not valid JSON" };
  }
  const block = blockSchema.safeParse(json);
  if (!block.success)
    return { problem: `a relay block needs "${String(block.error.issues[0]?.path[0] ?? "to")}" as a string` };
  const { to, type = "message", body, data, reply_to: replyTo } = block.data;
  if (!body && data === undefined) return { problem: 'a relay block needs "body" or "data"' };
  // An envelope has no type of its own, so any but the plain one travels with the data.
  return { to, body: body || type, replyTo, data: type === "message" ? data : { type, data } };
}
