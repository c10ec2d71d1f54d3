import { provideNpmCommand } from "../programs.ts";
import type { TestHost } from "./host.ts";

export const gemini: TestHost = {
  command: "gemini",
  provide: async () => [await provideNpmCommand("gemini", "@google/gemini-cli", "0.72.0")],
  args: [],
  resume: ["--resume", "latest"],
  ready: "Type your message",
  quit: "/quit",
  async configure(box, modelUrl) {
    Object.assign(box.env, { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: modelUrl });
    await box.write(".gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      model: { name: "scripted" },
    });
  },
};
