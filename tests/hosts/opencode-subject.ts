import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { adapters } from "@bridge-harness/opencode";
import { hosts } from "@bridge-harness/testing";
import { cli } from "./chain.ts";

const command = join(import.meta.dirname, "..", "..", "adapters", "opencode", "dist", "bin.js");

export const subject = {
  host: hosts.opencode,
  adapter: adapters[0],
  setup: (box) => box.run(["node", command, "setup"]),
  cli,
  connect,
  showsImages: true,
};
