import { once } from "node:events";
import { createServer } from "node:http";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import open from "open";
import { Access } from "./access.ts";
import { createSite } from "./site.ts";
import type { StartSupervisor } from "./teams.ts";

export interface DashboardOptions {
  /** Default 3888. With 0, any free one. */
  readonly port?: number;
  /** Chooses the broker and the person. Default: `process.env`. */
  readonly env?: NodeJS.ProcessEnv;
  /** Called before a team with workers is started. Without it, their supervisor must be running. */
  readonly startSupervisor?: StartSupervisor;
}

export interface Dashboard {
  /** Holds the secret: whoever has it can read every message and write as the person. */
  readonly url: string;
  /** Opens it in the default browser. Any user can see a process's arguments, so those get an address that works once. */
  open(): Promise<void>;
  close(): Promise<void>;
}

/** Resolves once it listens on loopback. A broker that is away is reported in the page, and tried again. */
export async function startDashboard(options: DashboardOptions = {}): Promise<Dashboard> {
  const { port = 3888, env = process.env } = options;
  const access = new Access();
  const base = `/${access.secret}`;
  const site = createSite(env, base, access.guard, options.startSupervisor);
  const server = createServer(site.listener);
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    const why = hasCode(cause, "EADDRINUSE") ? "it is in use, perhaps by another dashboard" : messageOf(cause);
    const remedy = "Choose another with --port, or any free one with --port 0.";
    throw new BridgeError("PORT_UNAVAILABLE", `cannot listen on port ${port}: ${why}. ${remedy}`, { cause });
  });
  const address = server.address();
  const origin = `http://127.0.0.1:${typeof address === "object" ? address?.port : port}`;

  return {
    url: `${origin}${base}/`,
    async open() {
      await open(`${origin}/${access.invite()}/`);
    },
    async close() {
      server.close().closeAllConnections();
      await site.close();
    },
  };
}
