import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { bridgeHome } from "./home.ts";

/** The person at the terminal: one lasting identity for each home on each machine. */
export function personOf(env: NodeJS.ProcessEnv): { readonly id: string; readonly defaultName: string } {
  const key = createHash("sha256")
    .update(`${hostname()}\0${bridgeHome(env)}`)
    .digest("hex")
    .slice(0, 8);
  return { id: `human-${key}`, defaultName: env.USER?.trim() || env.LOGNAME?.trim() || "human" };
}
