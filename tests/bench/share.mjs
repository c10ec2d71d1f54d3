// A round trip between two people's bridges, against one between two agents on the relay itself.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { wantsKeeper } from "@bridge-harness/keeper/attend";
import { connect } from "@bridge-harness/kit";
import { createJiti } from "jiti";
import { cli, inSandbox, p50 } from "./measuring.mjs";

const { createPerson, listed, relays, shareAmong } = await createJiti(import.meta.url).import("../share/people.ts");

const trips = 500;
const payload = "x".repeat(256);

function roundTrip(asker, echo, to) {
  let onAnswer;
  echo.listen((message) => echo.reply(message, payload));
  asker.listen(() => onAnswer());
  return p50(trips, () => {
    const answer = new Promise((resolve) => {
      onAnswer = resolve;
    });
    return Promise.all([asker.send(to, payload), answer]);
  });
}

async function compare(box, { name, scheme, env, start }) {
  const url = `${scheme}://127.0.0.1:${(await start(box)).port}`;
  const direct = await Promise.all(
    ["a", "b"].map((id) => connect({ id, env: { ...box.env, ...env, BRIDGE_URL: url } })),
  );
  const baseline = await roundTrip(...direct, "b");
  await Promise.all(direct.map((agent) => agent.close()));

  const people = [await createPerson(box, "ann"), await createPerson(box, "bob")];
  const [a, b] = [await people[0].join("a"), await people[1].join("b")];
  await shareAmong(people, url, env);
  await listed(a, "b@bob", ({ status }) => status === "idle");
  const ours = await roundTrip(a, b, "b@bob");
  const figure = `Shared round trip p50, ${name}`;
  return { figure, unit: "ms", baseline, ours, target: "at most 25 ms more", met: ours - baseline <= 25 };
}

async function sharingNothing(box) {
  const coverage = join(box.root, "coverage");
  const send = { name: "send", arguments: { to: "*", message: "hello" } };
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const input = [
    { method: "initialize", params: hello },
    { method: "tools/call", params: send },
  ].map((call, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...call })}\n`);
  const { stdout } = await box.run(["node", cli, "mcp"], {
    input: input.join(""),
    env: { NODE_V8_COVERAGE: coverage },
  });
  if (!stdout.includes("Sent ")) throw new Error(`The agent did not join: ${stdout}`);
  const loaded = readdirSync(coverage).flatMap((file) => JSON.parse(readFileSync(join(coverage, file), "utf8")).result);
  const none = (figure, { length }) => ({ figure, unit: "", ours: length, target: "none", met: length === 0 });
  return [
    none(
      "Modules of sharing that an agent with no share loads",
      loaded.filter(({ url }) => /packages\/share\/|dist\/stand-in/.test(url)),
    ),
    none(
      "Links that it starts",
      box.processes().filter(({ command }) => command.includes("link.js")),
    ),
    { figure: "Its look for a share, every 5 s", unit: "ms", ours: await p50(1000, () => wantsKeeper(box.env)) },
  ];
}

export async function measure() {
  const rows = [];
  for (const relay of relays) rows.push(await inSandbox((box) => compare(box, relay)));
  return [...rows, ...(await inSandbox(sharingNothing))];
}
