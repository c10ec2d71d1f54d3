import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bridgeHome } from "@bridge-harness/connect";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { StandIn } from "@bridge-harness/core/stand-in";
import { quote } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import { tasks } from "@bridge-harness/tasks";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod/mini";
import { report, siteOf } from "../site.ts";
import { causeOf, connectTo } from "./client.ts";
import { type Assignment, idOf, registrationOf } from "./registration.ts";
import { Relay } from "./relay.ts";

const checkEveryMs = 500;
const handOverPatienceMs = 30_000;
const assignment = z.object({ name: z.string(), project: z.string(), url: z.string(), token: z.optional(z.string()) });

/** Stands in for one outside A2A agent until it is removed, or added again. */
async function standFor({ name, project, ...endpoint }: Assignment, onReady: () => void): Promise<void> {
  const client = await connectTo(endpoint).catch((error: unknown) => {
    throw new BridgeError("A2A_UNREACHABLE", `cannot use the agent at ${endpoint.url}: ${causeOf(error, endpoint)}.`);
  });
  const [path, run] = [registrationOf(name, process.env), randomUUID()];
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, run);
  const origin = { kind: "outside", name: new URL(endpoint.url).host } as const;
  const standIn = new StandIn({
    ...siteOf(process.env),
    id: idOf(name, process.env),
    name,
    host: "a2a",
    project,
    origin,
    features: [tasks],
  });
  const relay = new Relay(standIn, client, endpoint);
  const stopped = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopped.abort());
  const isRegistered = async (): Promise<boolean> => (await readFile(path, "utf8").catch(messageOf)) === run;
  try {
    await runsInBackground(bridgeHome(process.env), { title: `the stand-in for the A2A agent ${name}` });
    // The process that this one replaces holds the id until it has noticed.
    for (const deadline = performance.now() + handOverPatienceMs; ; await sleep(checkEveryMs)) {
      const [joined] = await Promise.allSettled([standIn.ready()]);
      if (!(await isRegistered())) {
        throw new BridgeError("NAME_TAKEN", `another command has added or removed ${quote(name)} meanwhile.`);
      }
      if (joined.status === "fulfilled") break;
      if (performance.now() > deadline) throw joined.reason;
    }
    standIn.serve((message) => relay.pass(message));
    onReady();
    while (!stopped.signal.aborted && (await isRegistered())) {
      standIn.takeNotices().forEach(report);
      await sleep(checkEveryMs);
    }
  } finally {
    await standIn.close({ retire: !existsSync(path) });
  }
}

const [given] = await once(process, "message");
const tell = (outcome: object): Promise<unknown> => new Promise((done) => process.send?.(outcome, done));
await standFor(assignment.parse(given), () => tell({})).catch((error: unknown) =>
  tell(error instanceof BridgeError ? { code: error.code, detail: error.detail } : { detail: messageOf(error) }),
);
// Calls to the agent may still be open, and their requests have been ended.
process.exit();
