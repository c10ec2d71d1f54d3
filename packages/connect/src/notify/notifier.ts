// The process that sends notifications. It is one of its own so that it outlasts the last agent, whose death it must
// tell of, and so that no target can hold up a host or a command.
import { setTimeout as sleep } from "node:timers/promises";
import { type Attention, Bridge, messageOf, type Need } from "@bridge-harness/core";
import { bridgeHome } from "@bridge-harness/system";
import { runsInBackground } from "@bridge-harness/system/background";
import { personOf } from "../person.ts";
import { selectBroker } from "../select-broker.ts";
import { loadSettings } from "../settings.ts";
import { Channel, log } from "./channel.ts";
import { dutyOf, targetsOf } from "./targets.ts";

const restMs = 1000;
/** A slow survey is followed by a long rest, so that a large bridge is not kept busy. */
const restPerSurvey = 10;
const longestRestMs = 30_000;
/** How long it stays once nothing more can happen. That covers a pace limit, and a script's next command. */
const lingerMs = 90_000;
/** When a broker restarts, every agent is offline for a moment. */
const offlineGraceMs = 5000;

const { env } = process;
const person = personOf(env).id;
const bridge = new Bridge({ broker: selectBroker(env), limits: loadSettings(env).limits });
let firstSeen = new Map<string, number>();
let isActive = true;

/** Leaves out what has only just appeared: it may pass by itself, and the rest of a burst may follow. */
function settled({ needs, agents }: Attention): Need[] {
  const now = performance.now();
  const offline = new Set(agents.filter(({ status }) => status === "offline").map(({ id }) => id));
  firstSeen = new Map(needs.map(({ id }) => [id, firstSeen.get(id) ?? now]));
  return needs.filter(({ id, kind, agent }) => {
    const mayReturn = offline.has(agent.id) && (kind === "stuck-mail" || kind === "failed-request");
    return now - (firstSeen.get(id) ?? now) > (mayReturn ? offlineGraceMs : 0);
  });
}

/** Serves the present targets. True if the settings have named others. */
async function serve(): Promise<boolean> {
  const targets = targetsOf(env);
  const duty = dutyOf(env, targets);
  const channels = targets.map((target) => new Channel(bridge, target, env));
  let activeAt = performance.now();
  let isOutdated = false;
  // Claiming again each time takes the duty back after a reconnect, unless another has it by then.
  while (targets.length > 0 && !isOutdated && (await bridge.ledger.claim(duty))) {
    const isLast = performance.now() - activeAt > lingerMs;
    // Whoever joins after the last survey must find the duty free.
    if (isLast) await bridge.ledger.release(duty).then(() => sleep(restMs));
    const started = performance.now();
    const [attention, known] = [await bridge.attention(person), firstSeen];
    const needs = settled(attention);
    isActive = attention.active || attention.needs.some(({ id }) => !known.has(id));
    if (isActive) activeAt = performance.now();
    else if (isLast) break;
    for (const channel of channels) channel.offer(needs);
    await sleep(Math.min(restMs + restPerSurvey * (performance.now() - started), longestRestMs));
    isOutdated = dutyOf(env, targetsOf(env)) !== duty;
  }
  await Promise.all(channels.map(({ sending }) => sending));
  await bridge.ledger.release(duty);
  return isOutdated;
}

try {
  await runsInBackground(bridgeHome(env), { title: "the notifier" });
  await bridge.ready();
  // With nothing to watch, it must not start an embedded broker again that was just stopped.
  bridge.onChange(() => isActive || bridge.connection.connected || process.exit());
  while (await serve());
} catch (error) {
  log(`the notifier ended, and the next agent starts it again: ${messageOf(error)}`);
}
await bridge.close();
