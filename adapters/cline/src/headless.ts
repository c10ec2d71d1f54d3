import { join } from "node:path";
import { type AcpSettings, acpHeadless, type Environment, type Headless } from "@bridge-harness/headless";
import { longestCallMs } from "@bridge-harness/headless/internal";
import * as z from "zod/mini";
import { requestsOf } from "./headless-usage.ts";
import { dataFolder, host, readJson } from "./host.ts";

const provider = z.object({ settings: z.object({ apiKey: z.optional(z.string()), model: z.optional(z.string()) }) });
const saved = z.object({ lastUsedProvider: z.string(), providers: z.record(z.string(), provider) });

/** With `--acp` it finds a sign-in by itself, but not the key that `cline auth` saved, nor the model. */
function savedProvider(env: Environment): AcpSettings {
  const file = env.CLINE_PROVIDER_SETTINGS_PATH || join(dataFolder(env, env.HOME), "settings", "providers.json");
  const { lastUsedProvider = "", providers } = readJson(file, saved) ?? {};
  const { apiKey, model } = providers?.[lastUsedProvider]?.settings ?? {};
  if (!apiKey || env.CLINE_API_KEY) return {};
  return { env: { CLINE_PROVIDER: lastUsedProvider, CLINE_API_KEY: apiKey }, model };
}

export const headless: Headless = acpHeadless({
  name: host,
  title: "Cline",
  command: ["cline", "--acp", "--auto-approve", "false"],
  login: "run `cline auth`",
  settings({ env, model, mcpFile }) {
    const login = savedProvider(env);
    // Its hub would run the turn otherwise, and outlive it.
    const variables = { CLINE_SESSION_BACKEND_MODE: "local", CLINE_MCP_SETTINGS_PATH: mcpFile };
    return { env: { ...login.env, ...variables }, model: model ?? login.model };
  },
  // It asks before every tool.
  confined: () => ({}),
  serverInSettings: true,
  mcpEntry: { timeout: longestCallMs / 1000 },
  requestsOf,
  caveats: ["Your Cline plugins, hooks and rules are loaded. Below full, its model is offered tools that are refused."],
});
