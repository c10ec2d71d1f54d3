import { connect } from "@bridge-harness/kit";
import { cli } from "./chain.ts";

/** A built-in host for the adapter suite, set up as its users would. */
export const subjectOf = (host, [adapter]) => ({
  host,
  adapter,
  setup: (box) => box.run([...cli, "setup", adapter.name]),
  cli,
  connect,
});
