import { type Fact, jsonLinesIn, type Transcript } from "@bridge-harness/kit/transcript";
import * as z from "zod/mini";
import type { Context } from "./host.ts";
import { figuresOf, Usage } from "./usage.ts";

const word = z.optional(z.string());
const Part = z.object({ type: z.string(), text: word, name: word, arguments: z.optional(z.unknown()) });
/** A message, or an entry that is none, such as a compaction. Any of them may have cost a request. */
const Body = z.object({
  role: word,
  content: z.optional(z.union([z.string(), z.array(Part)])),
  display: z.optional(z.boolean()),
  provider: word,
  model: word,
  usage: z.optional(Usage),
});
const Entry = z.extend(Body, { id: z.string(), timestamp: z.string(), message: z.optional(Body) });

/** Undefined with `--no-session`. omp keeps its subagents' sessions in a folder beside their parent's. */
export function transcriptOf({ sessionManager }: Context): Transcript | undefined {
  const file = sessionManager.getSessionFile();
  if (!file) return undefined;
  return {
    id: sessionManager.getSessionId(),
    file: () => file,
    subagents: () => jsonLinesIn(file.replace(/\.jsonl$/, ""), { recursive: true }),
    read: factsIn,
  };
}

export function factsIn(line: unknown): Fact[] {
  const { data: entry } = Entry.safeParse(line);
  if (!entry) return [];
  const at = Date.parse(entry.timestamp);
  const { role, content = [], display, provider, model, usage } = entry.message ?? entry;
  const type = role === "assistant" ? "words" : role === "user" || display ? "prompt" : undefined;
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const steps = parts.flatMap((part: z.infer<typeof Part>): Fact[] => {
    if (type && part.type === "text" && part.text) return [{ type, at, text: part.text }];
    return part.name ? [{ type: "tool", at, name: part.name, input: part.arguments }] : [];
  });
  // A request that failed has figures of zero.
  if (!usage || usage.input + usage.cacheRead + usage.cacheWrite + usage.output === 0) return steps;
  // An entry's id is short, and unique only in its session.
  return [...steps, { type: "request", id: `${entry.id}@${at}`, at, provider, model, ...figuresOf(usage) }];
}
