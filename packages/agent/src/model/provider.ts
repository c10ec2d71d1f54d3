import { BridgeError } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import type { JSONValue, wrapLanguageModel } from "ai";
import { anthropicThinking, geminiThinking, openaiThinking, type Thinking } from "./thinking.ts";

/** The AI SDK's own type of this name also takes names and older models, which its middleware does not. */
export type LanguageModel = ReturnType<typeof wrapLanguageModel>;

export type ProviderOptions = Record<string, Record<string, JSONValue | undefined>>;

export interface Provider {
  /** Any of these holds the key. */
  readonly keys: readonly string[];
  readonly url: string;
  /** Absent for a server of the user's own, which needs a URL and a model but perhaps no key. */
  readonly hosted?: { readonly url: string; readonly model: string };
  /** The API version, which the vendors' own tools leave out of the URL variable. */
  readonly version?: string;
  readonly aliases?: Readonly<Record<string, string>>;
  /** What goes with each request. `thinking` is absent if the model is left to its default. */
  options(thinking: Thinking | undefined, model: string): ProviderOptions;
  create(options: { apiKey: string | undefined; baseURL: string }, model: string): Promise<LanguageModel>;
}

const providers = new Map(
  Object.entries<Provider>({
    anthropic: {
      keys: ["ANTHROPIC_API_KEY"],
      url: "ANTHROPIC_BASE_URL",
      hosted: { url: "https://api.anthropic.com", model: "claude-sonnet-5-5" },
      version: "/v1",
      aliases: {
        haiku: "claude-haiku-5-5",
        sonnet: "claude-sonnet-5-5",
        opus: "claude-opus-5-5",
        fable: "claude-fable-5-2",
      },
      options: (thinking, model) => ({ anthropic: thinking ? anthropicThinking(thinking, model) : {} }),
      create: async (options, model) => (await import("@ai-sdk/anthropic")).createAnthropic(options)(model),
    },
    openai: {
      keys: ["OPENAI_API_KEY"],
      url: "OPENAI_BASE_URL",
      hosted: { url: "https://api.openai.com/v1", model: "gpt-5.6" },
      // The conversation is kept here, so it must not refer to items kept by the provider.
      options: (thinking, model) => ({ openai: { store: false, ...(thinking && openaiThinking(thinking, model)) } }),
      create: async (options, model) => (await import("@ai-sdk/openai")).createOpenAI(options).responses(model),
    },
    gemini: {
      keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
      url: "GOOGLE_GEMINI_BASE_URL",
      hosted: { url: "https://generativelanguage.googleapis.com", model: "gemini-pro-latest" },
      version: "/v1beta",
      aliases: { flash: "gemini-flash-latest", pro: "gemini-pro-latest" },
      options: (thinking, model) => ({ google: thinking ? { thinkingConfig: geminiThinking(thinking, model) } : {} }),
      create: async (options, model) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(options)(model),
    },
    "openai-compatible": {
      keys: ["OPENAI_API_KEY"],
      url: "OPENAI_BASE_URL",
      options: (thinking) => ({ compatible: thinking ? { reasoningEffort: thinking.effort } : {} }),
      create: async (options, model) => {
        const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
        return createOpenAICompatible({ ...options, name: "compatible", includeUsage: true })(model);
      },
    },
  }),
);

const secretVariables = [...[...providers.values()].flatMap((provider) => provider.keys), "BRIDGE_TOKEN"];

/** The environment of a command that the agent starts. */
export function withoutKeys(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secretVariables.includes(name)));
}

export interface Endpoint extends Provider {
  readonly name: string;
  readonly apiKey: string | undefined;
  readonly baseURL: string;
}

export function selectProvider(env: Environment): Endpoint {
  const name =
    env.LLM_PROVIDER?.trim()
      .toLowerCase()
      .replace(/^openai-compat$/, "openai-compatible") || impliedProvider(env);
  const provider = providers.get(name);
  if (!provider) {
    const known = [...providers.keys()].join(", ");
    throw new BridgeError("INVALID_INPUT", `LLM_PROVIDER is "${name}". Set it to one of ${known}.`);
  }
  const apiKey = keyOf(provider, env);
  if (provider.hosted && !apiKey) throw providerNeeds(name, provider.keys.join(" or "));
  const url = (env[provider.url]?.trim() || provider.hosted?.url)?.replace(/\/+$/, "");
  if (!url || !/^https?:\/\//i.test(url)) throw providerNeeds(name, `an http or https URL in ${provider.url}`);
  const { version = "" } = provider;
  return { ...provider, name, apiKey, baseURL: url.endsWith(version) ? url : url + version };
}

export function providerNeeds(name: string, what: string): BridgeError {
  return new BridgeError("NOT_CONFIGURED", `the ${name} provider needs ${what}. Set it.`);
}

function keyOf(provider: Provider, env: Environment): string | undefined {
  return provider.keys.map((key) => env[key]?.trim()).find(Boolean);
}

/** A URL of the user's own comes first, so that a project meant for a local model is not sent to a vendor. */
function impliedProvider(env: Environment): string {
  if (env.OPENAI_BASE_URL?.trim()) return "openai-compatible";
  for (const [name, provider] of providers) if (keyOf(provider, env)) return name;
  throw new BridgeError(
    "NOT_CONFIGURED",
    "the built-in agent has no model. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, " +
      "or OPENAI_BASE_URL and LLM_MODEL for a local one.",
  );
}
