// Stands in for one outside A2A agent. Its arguments are the name, the project, the URL or the variable
// that holds it, and the variable that holds the token.
import { once } from "node:events";
import { StandIn } from "@bridge-harness/core/stand-in";
import { isKept } from "@bridge-harness/keeper";
import { messageOf } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";
import { report, siteOf } from "../site.ts";
import { reachAgent } from "./client.ts";
import { idOf, rowOf } from "./registration.ts";
import { Relay } from "./relay.ts";

async function standFor([name = "", project = "", url = "", tokenVariable = ""]: readonly string[]): Promise<void> {
  const endpoint = { url: URL.canParse(url) ? url : (process.env[url] ?? ""), token: process.env[tokenVariable] };
  const client = await reachAgent(endpoint);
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
  const stopped = once(process, "SIGTERM");
  setInterval(() => standIn.takeNotices().forEach(report), 1000);
  try {
    await standIn.ready();
    standIn.serve((message) => relay.pass(message));
    await stopped;
  } finally {
    await standIn.close({ retire: !isKept(process.env, rowOf(name)) });
  }
}

await standFor(process.argv.slice(2)).catch((error: unknown) => {
  report(messageOf(error));
  process.exit(1);
});
// Calls to the agent may still be open, and their requests have been ended.
process.exit();
