import { existsSync } from "node:fs";
import { join } from "node:path";
import { type FlagsFor, unsupportedPermissions } from "@bridge-harness/install";

/** OpenCode asks neither for trust nor before it edits or runs a command, unless the person's settings say so. */
export const flagsFor: FlagsFor = (request) => {
  const { model, permissions, setUpIn, cwd, resume } = request;
  if (permissions === "read") throw unsupportedPermissions(request);
  const lacksPlugin = setUpIn && !existsSync(join(cwd, ".opencode", "plugins", "bridge-harness.js"));
  return {
    // On its home screen it has no session yet, and the key is one of ours.
    resumeArgs: resume?.startsWith("ses") ? ["--session", resume] : undefined,
    args: model ? ["--model", model] : [],
    variables: lacksPlugin ? { OPENCODE_CONFIG_DIR: join(setUpIn, ".opencode") } : undefined,
  };
};
