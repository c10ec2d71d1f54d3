import { BridgeError } from "@bridge-harness/core";
import type { Environment } from "@bridge-harness/headless";
import { type LanguageModel, type ProviderOptions, providerNeeds, selectProvider } from "./provider.ts";
import { parseThinking, type Thinking } from "./thinking.ts";

/** From the user's settings. Variables outrank them. */
export interface ModelSettings {
  readonly model?: string;
  readonly aliases?: Readonly<Record<string, string>>;
  readonly thinking?: string | number;
  readonly maxOutputTokens?: number;
}

/** From a flag or a command, which outranks the variables. */
export interface ModelChoice {
  readonly model?: string;
  readonly thinking?: string;
  readonly maxOutputTokens?: number;
}

export interface SelectedModel {
  readonly provider: string;
  readonly id: string;
  readonly aliases: ReadonlyMap<string, string>;
  readonly thinking: Thinking | undefined;
  readonly maxOutputTokens: number | undefined;
  readonly maxSteps: number;
  readonly contextTokens: number;
  readonly providerOptions: ProviderOptions;
  load(): Promise<LanguageModel>;
}

export function selectModel(env: Environment, settings: ModelSettings, choice: ModelChoice): SelectedModel {
  const provider = selectProvider(env);
  const { name, apiKey, baseURL } = provider;
  const aliases = new Map(
    Object.entries({ ...provider.aliases, ...settings.aliases }).map(([alias, id]) => [alias.toLowerCase(), id]),
  );
  const wanted = choice.model ?? (env.LLM_MODEL?.trim() || settings.model || provider.hosted?.model);
  if (!wanted) throw providerNeeds(name, "a model, in LLM_MODEL or --model");
  const id = aliases.get(wanted.toLowerCase()) ?? wanted;
  const thinking = parseThinking(choice.thinking ?? (env.LLM_THINKING?.trim() || settings.thinking?.toString()));
  return {
    provider: name,
    id,
    aliases,
    thinking,
    maxOutputTokens: choice.maxOutputTokens ?? count(env, "LLM_MAX_OUTPUT_TOKENS") ?? settings.maxOutputTokens,
    maxSteps: count(env, "LLM_MAX_STEPS") ?? 50,
    contextTokens: count(env, "LLM_CONTEXT_TOKENS") ?? 100_000,
    providerOptions: provider.options(thinking, id),
    load: () => provider.create({ apiKey, baseURL }, id),
  };
}

/** Claude Code's words for a choice between models, and the one that each comes to for ordinary work. */
const choices = new Map(Object.entries({ opusplan: "sonnet", best: "opus" }));

/** The model that a command or a subagent names. A name that this provider cannot know means the present model. */
export function modelNamedBy(definition: { readonly model?: string }, present: SelectedModel): string {
  const name = definition.model?.replace(/\[1m\]$/i, "") ?? present.id;
  const alias = [name.toLowerCase(), choices.get(name.toLowerCase())].find((each) => each && present.aliases.has(each));
  if (alias) return alias;
  // A server of the user's own may call a model anything. A vendor's ids are never one plain word.
  const unknown =
    present.provider === "openai-compatible"
      ? /^(inherit|default|best|haiku|sonnet|opus|opusplan|fable)$/i.test(name)
      : /^[a-z]+$/i.test(name) || (name.startsWith("claude-") && present.provider !== "anthropic");
  return unknown ? present.id : name;
}

function count(env: Environment, name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (Number.isInteger(Number(text)) && Number(text) > 0) return Number(text);
  throw new BridgeError("INVALID_INPUT", `${name} is "${env[name]}". Set it to a whole number above 0.`);
}
