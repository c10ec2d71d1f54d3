import type { ModelAnswer, ModelApi, ModelMessage, ModelRequest, ModelUsage } from "./script.ts";

export interface Answer extends ModelAnswer {
  /** Unique, and safe in any API's ids. */
  id: string;
  model: string;
  usage: Required<ModelUsage>;
  /** Of the thinking that comes before the answer, if the model signs any. */
  signature?: string;
}

/** How one vendor's API spells a request and an answer. */
export interface Dialect {
  api: ModelApi;
  path: RegExp;
  read(body: unknown, path: string): Pick<ModelRequest, "model" | "stream" | "messages" | "tools">;
  /** Why the provider would refuse this request. */
  fault?(request: ModelRequest): string | undefined;
  /** The signature that the provider would put on its thinking in answer to this request. */
  sign?(request: ModelRequest): string | undefined;
  whole(answer: Answer): object;
  /** The answer as server-sent events. */
  streamed(answer: Answer): string[];
}

export function event(data: Record<string, unknown>): string {
  return `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
}

/** The text in a string, a content part or a list of them. Images and the like have none. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  if (typeof content !== "object" || content === null) return "";
  return textOf(Object.entries(content).flatMap(([key, value]) => (textKeys.has(key) ? [value] : [])));
}

const textKeys = new Set(["text", "content", "output", "error", "parts", "functionResponse", "response"]);

export function system(content: unknown): ModelMessage[] {
  return content ? [{ role: "system", text: textOf(content) }] : [];
}

export function roleOf(role: string | undefined): ModelMessage["role"] {
  if (role === "assistant" || role === "model") return "assistant";
  if (role === "system" || role === "developer") return "system";
  return role === "tool" ? "tool" : "user";
}
