// After a change of format, `node tests/compatibility/make-home.mjs NAME` saves a home of the new one in `homes/NAME`.
// The earlier ones stay as they are.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stopDaemon } from "@bridge-harness/broker-ws/internal";
import { connect } from "@bridge-harness/kit";
import { createSandbox } from "@bridge-harness/testing";
import Database from "libsql";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the new home, such as format-2.");
const folder = fileURLToPath(new URL(`homes/${name}`, import.meta.url));
// Fails if the home exists.
mkdirSync(folder);

const sandbox = await createSandbox();
try {
  // A hundred years, so that nothing in it expires.
  const settings = await sandbox.write(join(sandbox.bridgeHome, "settings.json"), {
    version: 1,
    broker: { name: "ws", sync: true, idleMinutes: 5 },
    limits: {
      messageBytes: 100_000,
      handOverCharacters: 8000,
      unreadMessages: 500,
      unreadDays: 36_500,
      historyDays: 36_500,
      historyBytes: 50_000_000,
      hops: 20,
    },
    spawn: { allow: true, agents: 3, depth: 1 },
  });
  const joinAs = (options) => connect({ env: sandbox.env, cwd: "/projects/shop", ...options });
  const ann = await joinAs({ id: "ann", host: "pi", role: "reviews the API" });
  const bob = await joinAs({ host: "claude-code", conversation: "conversation-1", defaultName: "bob" });
  await ann.setName("Zoë Reviewer");
  for (const agent of [ann, bob]) await agent.joinRoom("review");

  await ann.send("bob", "Is the checkout ready?");
  const [question] = await bob.read();
  await bob.reply(question, "Nearly.", { data: { left: ["tax"] } });
  await ann.send("room:review", "Zwei Zeilen,\nein NUL \0 und 😀");
  await ann.send("bob", "No hurry.", { wake: false });
  await ann.pause("bob");
  for (const agent of [ann, bob]) await agent.close();
  await stopDaemon(sandbox.bridgeHome);

  const file = join(sandbox.bridgeHome, "broker.db");
  new Database(file).exec("PRAGMA wal_checkpoint(TRUNCATE)");
  copyFileSync(file, join(folder, "broker.db"));
  copyFileSync(settings, join(folder, "settings.json"));
} finally {
  await sandbox.close();
}
