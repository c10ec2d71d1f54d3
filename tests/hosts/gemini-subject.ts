import { fileURLToPath } from "node:url";
import { adapters } from "@bridge-harness/gemini";
import { connect } from "@bridge-harness/kit";
import { hosts } from "@bridge-harness/testing";

const built = (path) => ["node", fileURLToPath(new URL(`../../${path}`, import.meta.url))];

export const cli = built("packages/cli/dist/main.js");

export const gemini = {
  host: hosts.gemini,
  setup: (box) => box.run([...built("adapters/gemini/dist/bin.js"), "setup"]),
  connect,
  showsImages: true,
  adapter: adapters[0],
  cli,
};
