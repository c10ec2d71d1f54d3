import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";

/** How the kept dashboard's last start went, as one line: empty, or why it cannot listen. */
export function startFile(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "dashboard", "start");
}
