import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";

/** The link's row in the keeper's table. */
export const linkName = "link";

export function linkFiles(env: NodeJS.ProcessEnv): Record<"folder" | "database" | "state", string> {
  const folder = join(bridgeHome(env), "share");
  return { folder, database: join(folder, "link.db"), state: join(folder, "link.json") };
}
