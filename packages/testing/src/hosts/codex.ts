import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";

export const codex: TestHost = {
  command: "codex",
  provide: async () => [await provideNpmCommand("codex", "@openai/codex", "0.177.3")],
  args: [],
  resume: ["resume", "--last"],
  ready: /scripted.* · /,
  quit: "/quit",
  async configure(box, modelUrl) {
    box.env.SCRIPTED_MODEL_KEY = "made-up";
    await box.write(
      ".codex/config.toml",
      `model = "scripted"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"

[projects.${JSON.stringify(box.cwd)}]
trust_level = "trusted"
`,
    );
  },
};
