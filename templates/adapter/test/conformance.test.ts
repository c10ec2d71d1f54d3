import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import type { TestHost } from "@bridge-harness/testing";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { adapters } from "../src/index.ts";

const root = join(import.meta.dirname, "..");

const host: TestHost = {
  command: "tiny",
  // For a host on npm: [await provideNpmCommand(command, packageName, version)]
  provide: async () => [process.execPath, join(root, "host", "tiny.mjs")],
  async configure(box, modelUrl) {
    box.env.TINY_MODEL_URL = `${modelUrl}/v1`;
  },
  args: [],
  resume: ["--continue"],
  ready: "tiny>",
  quit: "/exit",
  controls: {
    shell: (command) => ({ call: { name: "shell", input: { command } } }),
    escape: ["Escape"],
    oneOff: (prompt) => ["--print", prompt],
  },
};

describeAdapter("Tiny", {
  host,
  adapter: adapters[0],
  cli: ["node", join(root, "node_modules", ".bin", "bridge-harness")],
  setup: (box) => box.run(["node", join(root, "dist", "bin.js"), "setup"]),
  connect,
});
