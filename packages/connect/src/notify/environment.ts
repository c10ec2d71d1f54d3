import { bridgeHome } from "@bridge-harness/system";
import { notifyVariables } from "./targets.ts";

const inherited = /^(HOME|PATH|USER|LOGNAME|LANG|TMPDIR|XDG_RUNTIME_DIR|XAUTHORITY|NODE_EXTRA_CA_CERTS|BRIDGE_.*)$/;
const identity = /^BRIDGE_(AGENT_ID|DISPLAY_NAME|PROJECT|ROLE|GATEWAY_TOKEN|A2A_TOKEN_.*)$/;

/** The notifier outlives its starter, so it gets neither that one's API keys nor its identity. */
export function notifierEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name]) => (inherited.test(name) && !identity.test(name)) || notifyVariables.includes(name),
  );
  return { ...Object.fromEntries(kept), BRIDGE_HOME: bridgeHome(env) };
}
