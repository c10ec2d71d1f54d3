import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { observe } from "@bridge-harness/kit";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { expect, onTestFinished } from "vitest";
import { startNetwork } from "../network/proxy.ts";
import { check, type Verdict } from "./checker.ts";
import { dealKinds, type Fault, planFault, type Scene } from "./faults.ts";
import { now, readHistory, recorder } from "./history.mjs";
import { Member } from "./member.ts";
import { seeded } from "./random.mjs";
import { settle } from "./settle.ts";
import { type Target, targets } from "./targets.ts";

export interface Run {
  readonly broker: string;
  /** Decides the faults, their victims and lengths, and each process's choices. Timing is the machine's. */
  readonly seed: number;
  /** At least this many are accepted. */
  readonly messages: number;
  /** How many, or which. */
  readonly faults: number | string[];
  /** A bug that the actors are given on purpose. */
  readonly flaw?: string;
}

const betweenFaultsMs = 600;
const senders = ["sender-1", "sender-2", "sender-3", "sender-4"];
const readers = ["reader-1", "reader-2", "reader-3", "reader-4"];
const askers = ["asker-1", "asker-2"];
const hosts = ["host-1", "host-2"];

/** Runs inside a test. If that fails, the history is kept in `.cache/faults/`. */
export async function runWithFaults(run: Run): Promise<Verdict> {
  const sandbox = await createSandbox();
  const history = join(sandbox.root, "history.jsonl");
  const record = recorder(history);
  const kept = fileURLToPath(new URL(`../../.cache/faults/${run.broker}-${run.seed}.jsonl`, import.meta.url));
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") {
      mkdirSync(dirname(kept), { recursive: true });
      copyFileSync(history, kept);
    }
    await sandbox.close();
  });

  const random = seeded(run.seed);
  const kinds = Array.isArray(run.faults) ? run.faults : dealKinds(random, run.faults);
  const server = await targets[run.broker](sandbox);
  const env = { ...sandbox.env, ...server.env };
  const bridge = observe({ env });
  sandbox.defer(() => bridge.close());
  await bridge.ready();
  const { guarantees } = bridge.connection;
  const retention = await bridge.retention();

  const perSecond = (1000 * run.messages) / kinds.length / betweenFaultsMs / senders.length;
  const script = { seed: run.seed, flaw: run.flaw, readers, askers, hosts, perSecond, history };
  /** The second half of each group is on the broker's machine. */
  const enlist = (ids: string[], program: string, roles = []) =>
    Promise.all(
      ids.map(async (id, index) => {
        const route = await routeTo(server, sandbox, index >= ids.length / 2);
        return new Member(sandbox, record, { ...script, program, id, role: roles[index % roles.length] }, route);
      }),
    );
  const scene: Scene = {
    server,
    record,
    senders: await enlist(senders, "actor.mjs", ["sender"]),
    readers: await enlist(readers, "actor.mjs", ["listener", "taker"]),
    askers: await enlist(run.flaw ? [] : askers, "asker.mjs"),
    hosts: await enlist(run.flaw ? [] : hosts, "host.mjs"),
    tooLongMs: guarantees.offlineWithinSeconds * 1000 + 1000,
  };
  const writers = [...scene.senders, ...scene.askers, ...(await enlist(run.flaw ? [] : ["visitor"], "visitor.mjs"))];
  const members = [...scene.readers, ...scene.hosts, ...writers];
  await Promise.all(members.map((member) => member.revive()));
  const joinedAt = now();
  await until("the broker to save who has joined", () => (server.savedAt?.() ?? Infinity) > joinedAt);

  // On a busy machine every batch has several senders, and such a turn's closing words go to nobody.
  const inRequests = [...scene.askers, ...scene.hosts];
  for (const member of inRequests) member.order("start");
  const hasClosingWords = () => readFileSync(history, "utf8").includes('"ending":"closing-words"');
  if (inRequests.length > 0) await until("a request to end with closing words", hasClosingWords);
  for (const member of members.filter((each) => !inRequests.includes(each))) member.order("start");
  const faults = kinds.map((kind) => planFault(kind, random, scene));
  await inflict(faults, run.messages, scene, random);

  for (const member of members) await member.ensureAlive();
  for (const writer of writers) writer.order("finish");
  for (const writer of writers) await writer.child.printed("finished");
  for (const requestId of await settle(env, script)) record("open", { requestId });
  expect(await bridge.retention(), "the bridge's retention after the visits").toEqual(retention);
  // The checker may take a while, and the history is whole.
  for (const member of members) await member.child.kill("SIGKILL");
  return check(await readHistory(history), { readers, guarantees });
}

async function routeTo(server: Target, sandbox: Sandbox, onItsMachine: boolean) {
  if (onItsMachine && server.hasLocalSocket) return { network: undefined, env: {} };
  const network = await startNetwork(sandbox, server.port);
  return { network, env: { ...server.env, BRIDGE_URL: server.env.BRIDGE_URL.replace(/\d+$/, `${network.port}`) } };
}

/** Spreads the faults evenly over the messages. Each one lands in a burst, so that there is mail under way. */
async function inflict(faults: Fault[], messages: number, { senders, record }: Scene, random): Promise<void> {
  const queues = new Map<Member | undefined, Promise<unknown>>();
  const failures = [];
  const accepted = () => senders.reduce((sum, sender) => sum + sender.accepted, 0);
  for (const [index, { kind, victim, strike }] of faults.entries()) {
    const bursting = senders.includes(victim) ? victim : random.pick(senders);
    const delayMs = random.between(0, 30);
    const suffer = async () => {
      await victim?.ensureAlive();
      bursting.order("burst");
      await sleep(delayMs);
      record("fault", { kind, agent: victim?.id });
      await strike();
      await victim?.ensureAlive();
    };
    const queue = Promise.resolve(queues.get(victim)).then(suffer);
    queues.set(
      victim,
      queue.catch((error) => failures.push(error)),
    );
    await sleep(betweenFaultsMs);
    const due = ((index + 1) * messages) / faults.length;
    await until(`${due} messages to be accepted`, () => failures.length > 0 || accepted() >= due);
    if (failures.length > 0) break;
  }
  await Promise.all(queues.values());
  if (failures.length > 0) throw failures[0];
}
