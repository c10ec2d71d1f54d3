import type { RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import { observe } from "@bridge-harness/kit";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "./access.ts";
import { createApi } from "./api.ts";
import { Boards } from "./boards.ts";
import { Feed } from "./feed.ts";
import { Person } from "./person.ts";
import { type StartSupervisor, Teams } from "./teams.ts";

export interface Site {
  readonly listener: RequestListener;
  close(): Promise<void>;
}

/** The page and its API under the path `base`, for whoever `guard` lets through. */
export function createSite(
  env: NodeJS.ProcessEnv,
  base: string,
  guard: MiddlewareHandler<{ Bindings: HttpBindings }>,
  startSupervisor?: StartSupervisor,
): Site {
  const bridge = observe({ env });
  const person = new Person(bridge, env);
  const boards = new Boards(bridge, person);
  const teams = new Teams(bridge, env, person, startSupervisor);
  const feed = new Feed(bridge, env, person, boards);
  const page = serveStatic({
    root: fileURLToPath(new URL("page", import.meta.url)),
    rewriteRequestPath: (path) => path.slice(base.length),
  });
  const app = new Hono()
    .use(secureHeaders, guard)
    .route(`${base}/api`, createApi({ bridge, feed, person, boards, teams, env }))
    .get(`${base}/*`, async (context, next) =>
      context.req.path === base ? context.redirect(`${base}/`) : page(context, next),
    );
  return {
    listener: getRequestListener(app.fetch, { overrideGlobalObjects: false }),
    async close() {
      feed.close();
      await Promise.all([bridge.close(), person.close()]);
    },
  };
}
