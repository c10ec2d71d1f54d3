import type { Environment } from "@bridge-harness/headless";
import * as z from "zod/mini";
import { type AgentTool, defineTool } from "./tool.ts";

interface Engine {
  readonly key: string;
  readonly url: string;
  request(url: string, key: string, query: string): Request;
}

const engines: readonly Engine[] = [
  {
    key: "BRAVE_API_KEY",
    url: "https://api.search.brave.com/res/v1/web/search",
    request: (url, key, q) =>
      new Request(`${url}?${new URLSearchParams({ q })}`, {
        headers: { accept: "application/json", "x-subscription-token": key },
      }),
  },
  {
    key: "TAVILY_API_KEY",
    url: "https://api.tavily.com/search",
    request: (url, key, query) =>
      new Request(url, {
        method: "POST",
        headers: { "content-type": "application/json", authorization: `Bearer ${key}` },
        body: JSON.stringify({ query }),
      }),
  },
];

const summary = z.nullish(z.string());
const results = z.optional(
  z.array(z.object({ title: z.string(), url: z.string(), description: summary, content: summary })),
);
const answer = z.object({ results, web: z.optional(z.object({ results })) });

export function searchEngine(env: Environment): Engine | undefined {
  return engines.find(({ key }) => env[key]?.trim());
}

/** Undefined unless a search engine's key is set. */
export function webSearchTool(env: Environment): AgentTool | undefined {
  const engine = searchEngine(env);
  if (!engine) return undefined;
  return defineTool({
    name: "web_search",
    ruleName: "WebSearch",
    description: "Search the web.",
    input: z.object({ query: z.string() }),
    prepare: ({ query }) => ({
      question: "Search the web for this?",
      detail: query,
      needs: [{ tool: "WebSearch", effect: "look" }],
      async run({ signal }) {
        const request = engine.request(env.WEB_SEARCH_URL?.trim() || engine.url, env[engine.key]?.trim() ?? "", query);
        const response = await fetch(request, {
          signal: AbortSignal.any([signal, AbortSignal.timeout(30_000)]),
          redirect: "error",
        });
        if (!response.ok) throw new Error(`The search failed with HTTP ${response.status}. Check ${engine.key}.`);
        const { results, web } = answer.parse(await response.json());
        const found = (results ?? web?.results ?? []).map(
          (each) => `${each.title}\n${each.url}\n${each.description ?? each.content ?? ""}`,
        );
        return found.join("\n\n") || "Nothing was found.";
      },
    }),
  });
}
