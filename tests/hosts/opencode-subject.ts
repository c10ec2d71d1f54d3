import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { hosts } from "@bridge-harness/testing";

const command = join(import.meta.dirname, "..", "..", "adapters", "opencode", "dist", "bin.js");

export const subject = { host: hosts.opencode, setup: (box) => box.run(["node", command, "setup"]), connect };
