import { acpHeadless, type Headless } from "@bridge-harness/headless";
import { host } from "./names.ts";

export const headless: Headless = acpHeadless({
  name: host,
  title: "Copilot CLI",
  command: ["copilot", "--acp", "--no-ask-user", "--disable-builtin-mcps"],
  login: "run `copilot login`",
  settings: ({ model, server, mcpFile }) => ({
    args: [`--additional-mcp-config=@${mcpFile}`, `--allow-tool=${server}`, ...(model ? [`--model=${model}`] : [])],
    model: false,
  }),
  confined: ({ server }) => ({ args: [`--available-tools=${server}`, "--no-custom-instructions"] }),
  serverInSettings: true,
  mcpEntry: { tools: ["*"] },
  notice: /^Info: (Disabled tools|Unknown tool name)/,
  failure: /^Error: (.+)/s,
  caveats: [
    "The hooks and MCP servers in your Copilot CLI settings start.",
    "Copilot CLI does not tell if an answer is still cut short after it has asked for the rest.",
  ],
});
