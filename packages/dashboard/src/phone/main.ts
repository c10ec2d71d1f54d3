// The dashboard as the keeper runs it, for paired browsers.
import { once } from "node:events";
import { watchFile } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { type KeptDashboard, keptDashboard } from "@bridge-harness/connect/internal";
import { finish } from "@bridge-harness/keeper";
import { hasCode, messageOf } from "@bridge-harness/system";
import { saveFileSync } from "@bridge-harness/system/files";
import { createSite } from "../site.ts";
import { readCertificate } from "./address.ts";
import { pairedOnly } from "./guard.ts";
import { Pairings } from "./pairings.ts";
import { startFile } from "./start-file.ts";

const { env } = process;
const { origin, host, port, tls } = keptDashboard(env) ?? finish();
const { listener } = createSite(env, "", pairedOnly(origin, new Pairings(env)));

/** It takes up a renewed certificate by itself. */
function serverWith(paths: NonNullable<KeptDashboard["tls"]>): https.Server {
  const server = https.createServer(readCertificate(paths), listener);
  function renew(): void {
    try {
      server.setSecureContext(readCertificate(paths));
    } catch (error) {
      // The other of the two files may be about to follow.
      console.error(messageOf(error));
    }
  }
  for (const path of [paths.cert, paths.key]) watchFile(path, { interval: 1000 }, renew);
  return server;
}

const server = tls ? serverWith(tls) : http.createServer(listener);
const problem = await once(server.listen(port, host), "listening").then(
  () => "",
  (error: unknown) =>
    `cannot listen on ${host}:${port}: ${hasCode(error, "EADDRINUSE") ? "it is in use" : messageOf(error)}`,
);
saveFileSync(startFile(env), `${problem}\n`, { fsync: false });
if (problem) {
  console.error(problem);
  process.exit(1);
}
