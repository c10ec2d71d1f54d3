import { BridgeError } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import type { LanguageModel } from "ai";

interface Provider {
  /** Any of these holds the key. */
  readonly keys: readonly string[];
  readonly url: string;
  /** Absent for a server of the user's own, which needs a URL and a model but perhaps no key. */
  readonly hosted?: { readonly url: string; readonly model: string };
  /** The API version, which the vendors' own tools leave out of the URL variable. */
  readonly version?: string;
  create(options: { apiKey: string | undefined; baseURL: string }, model: string): Promise<LanguageModel>;
}

const providers = new Map<string, Provider>(
  Object.entries({
    anthropic: {
      keys: ["ANTHROPIC_API_KEY"],
      url: "ANTHROPIC_BASE_URL",
      hosted: { url: "https://api.anthropic.com", model: "claude-sonnet-5-5" },
      version: "/v1",
      create: async (options, model) => (await import("@ai-sdk/anthropic")).createAnthropic(options)(model),
    },
    openai: {
      keys: ["OPENAI_API_KEY"],
      url: "OPENAI_BASE_URL",
      hosted: { url: "https://api.openai.com/v1", model: "gpt-5.6" },
      create: async (options, model) => (await import("@ai-sdk/openai")).createOpenAI(options).responses(model),
    },
    gemini: {
      keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
      url: "GOOGLE_GEMINI_BASE_URL",
      hosted: { url: "https://generativelanguage.googleapis.com", model: "gemini-pro-latest" },
      version: "/v1beta",
      create: async (options, model) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(options)(model),
    },
    "openai-compatible": {
      keys: ["OPENAI_API_KEY"],
      url: "OPENAI_BASE_URL",
      create: async (options, model) => {
        const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
        return createOpenAICompatible({ ...options, name: "compatible", includeUsage: true })(model);
      },
    },
  } satisfies Record<string, Provider>),
);

export const keyVariables: readonly string[] = [...providers.values()].flatMap((provider) => provider.keys);

export interface SelectedModel {
  readonly provider: string;
  readonly id: string;
  readonly model: LanguageModel;
}

export async function selectModel(env: Environment, requested: string | undefined): Promise<SelectedModel> {
  const name = env.LLM_PROVIDER?.trim().toLowerCase() || impliedProvider(env);
  const provider = providers.get(name);
  if (!provider) {
    const known = [...providers.keys()].join(", ");
    throw new BridgeError("INVALID_INPUT", `LLM_PROVIDER is "${name}". Set it to one of ${known}.`);
  }
  const needs = (what: string) => new BridgeError("NOT_CONFIGURED", `the ${name} provider needs ${what}. Set it.`);
  const apiKey = keyOf(provider, env);
  if (provider.hosted && !apiKey) throw needs(provider.keys.join(" or "));
  const url = (env[provider.url]?.trim() || provider.hosted?.url)?.replace(/\/+$/, "");
  if (!url || !/^https?:\/\//i.test(url)) throw needs(`an http or https URL in ${provider.url}`);
  const id = requested ?? (env.LLM_MODEL?.trim() || provider.hosted?.model);
  if (!id) throw needs("a model, in LLM_MODEL or --model");
  const { version = "" } = provider;
  const baseURL = url.endsWith(version) ? url : url + version;
  return { provider: name, id, model: await provider.create({ apiKey, baseURL }, id) };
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
