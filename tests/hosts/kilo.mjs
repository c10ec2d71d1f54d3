import { hosts, provideNpmCommand } from "@bridge-harness/testing";

/** An agent for which there is no adapter. It descends from OpenCode 1, and has its tools and settings. */
export const kilo = {
  ...hosts.opencode,
  command: "kilo",
  provide: async () => [await provideNpmCommand("kilo", "@kilocode/cli", "7.7.7")],
  async configure(box, modelUrl) {
    const off = ["MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "AUTOUPDATE", "SESSION_INGEST", "PRESENCE"];
    Object.assign(box.env, Object.fromEntries(off.map((feature) => [`KILO_DISABLE_${feature}`, "1"])), {
      KILO_TELEMETRY_LEVEL: "off",
      // The scripted model refuses to be a proxy, so nothing leaves this machine.
      HTTPS_PROXY: modelUrl,
      NO_PROXY: "127.0.0.1",
    });
    const options = { baseURL: `${modelUrl}/v1`, apiKey: "made-up" };
    await box.write(".config/kilo/kilo.json", {
      model: "mock/scripted",
      enabled_providers: ["mock"],
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { scripted: {} } } },
      permission: { bash: "ask" },
    });
    // It waits for an npm install of its own SDK unless these say that it is there.
    const installed = { dependencies: { "@kilocode/plugin": "7.7.7" } };
    await box.write(".config/kilo/package.json", installed);
    await box.write(".config/kilo/package-lock.json", { packages: { "": installed } });
    await box.write(".config/kilo/node_modules/.keep", "");
  },
};
