import { rmSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome } from "@bridge-harness/system";
import { readStored, saveFileSync } from "@bridge-harness/system/files";
import { type Format, toStored } from "@bridge-harness/system/json";
import * as z from "zod/mini";

/** Where the keeper runs the dashboard. Notifications link to it. */
export interface KeptDashboard {
  /** What a browser opens: `https://`, a host and perhaps a port. */
  readonly origin: string;
  /** Where it listens. */
  readonly host: string;
  readonly port: number;
  /** Paths. Absent behind a tunnel. */
  readonly tls?: { readonly cert: string; readonly key: string };
}

const format: Format<KeptDashboard> = {
  schema: z.object({
    origin: z.string().check(z.startsWith("https://")),
    host: z.string(),
    port: z.int(),
    tls: z.optional(z.object({ cert: z.string(), key: z.string() })),
  }),
};

const fileOf = (env: NodeJS.ProcessEnv): string => join(bridgeHome(env), "dashboard", "address.json");

export function keptDashboard(env: NodeJS.ProcessEnv): KeptDashboard | undefined {
  return readStored(format, fileOf(env));
}

export function saveKeptDashboard(env: NodeJS.ProcessEnv, kept: KeptDashboard | undefined): void {
  if (kept) saveFileSync(fileOf(env), toStored(format, kept));
  else rmSync(fileOf(env), { force: true });
}
