// The link: one process for each home, which carries all of its shares and ends with the last of them.

import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@bridge-harness/core";
import { finish } from "@bridge-harness/keeper";
import { saveFileSync } from "@bridge-harness/system/files";
import { linkFiles } from "../link-files.ts";
import type { LinkState } from "../link-state.ts";
import { ownId } from "../state.ts";
import { Store } from "../store.ts";
import { Chore } from "./chore.ts";
import { Local } from "./local.ts";
import { Session } from "./session.ts";

const tickMs = 200;
const restMs = 500;
/** A slow reading of the roster is followed by a long rest, so that a large bridge is not kept busy. */
const restPerReading = 20;
/** Needs are raised for this long, and again in half the time. So those of a link that died go by themselves. */
const raisedForMs = 10 * 60 * 1000;

const { env } = process;
const files = linkFiles(env);

const store = new Store(env);
const local = new Local(env);
const sessions = new Map<string, Session>();
const failures = new Map<string, string>();
let isFollowing = false;
let hasShares = true;
let isStopping = false;
let raised = { text: "", at: 0 };
let written = { text: "", at: 0 };

/** Nothing is announced before the roster has been read, and nothing is delivered before receipts are followed. */
const survey: Chore = new Chore("read this bridge", async () => {
  const started = performance.now();
  if (!isFollowing) {
    await local.bridge.follow((event) => {
      if (event.kind === "receipt") for (const session of sessions.values()) session.saw(event);
    });
  }
  await local.refresh();
  isFollowing = true;
  for (const session of sessions.values()) session.tend();
  await raiseNeeds();
  survey.within(Math.min(restMs + restPerReading * (performance.now() - started), 5000));
});

async function raiseNeeds(): Promise<void> {
  const needs = [...sessions.values()].flatMap((session) => session.needs());
  const text = JSON.stringify(needs);
  if (text === raised.text && (needs.length === 0 || Date.now() - raised.at < raisedForMs / 2)) return;
  await local.bridge.ledger.raise(local.person, "link", needs, raisedForMs);
  raised = { text, at: Date.now() };
}

/** False once no share is left. */
async function matchShares(): Promise<boolean> {
  const open = store.shares().filter(({ closedAt }) => !closedAt);
  for (const [id, session] of sessions) {
    if (open.some((share) => ownId(share) === id)) continue;
    sessions.delete(id);
    await session.close();
  }
  for (const share of isFollowing ? open.filter((each) => !sessions.has(ownId(each))) : []) {
    try {
      sessions.set(ownId(share), new Session(store, local, share));
    } catch (error) {
      failures.set(ownId(share), messageOf(error));
      // Without its keys there is nobody to tell.
      if (share.ended) store.remove(share.id);
    }
  }
  return open.length > 0;
}

function writeState(): void {
  const { connection } = local.bridge;
  const failed = [...failures].map(([id, problem]) => [id, { connected: false, problem, online: [] }]);
  const shares = Object.fromEntries([...failed, ...[...sessions].map(([id, { state }]) => [id, state])]);
  const state: LinkState = { pid: process.pid, problem: connection.connected ? undefined : connection.problem, shares };
  const text = JSON.stringify(state);
  if (text === written.text && Math.abs(Date.now() - written.at) < 2000) return;
  saveFileSync(files.state, text, { fsync: false });
  written = { text, at: Date.now() };
}

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => {
    isStopping = true;
  });
}
survey.now();
for (let seen = 0; !isStopping; await sleep(tickMs)) {
  hasShares = await matchShares();
  if (!hasShares) break;
  // It changes only when another process has written.
  const version = store.db.number("PRAGMA data_version");
  if (version !== seen) survey.now();
  seen = version;
  writeState();
}
const closing = Promise.all([...sessions.values()].map((session) => session.close()));
const cleared = sessions.size === 0 && local.bridge.connection.connected && raiseNeeds();
await Promise.race([Promise.allSettled([closing, cleared]), sleep(5000)]);
rmSync(files.state, { force: true });
if (!hasShares) finish();
process.exit();
