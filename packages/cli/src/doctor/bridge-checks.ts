import { setTimeout as delay } from "node:timers/promises";
import { type Agent, type Guarantees, messageOf, type RosterEntry } from "@bridge-harness/core";
import type { Finding } from "@bridge-harness/install";
import { bridgeHome } from "@bridge-harness/kit";
import { checkRetention } from "../commands/broker-retention.ts";
import { joinAsDoctor, patienceMs, rehearse } from "./rehearsal.ts";
import type { Line, Section } from "./section.ts";

const stuckMinutes = 5;

export async function* checkBridge(wake: string | undefined): AsyncGenerator<Section> {
  let section = "broker";
  let doctor: Agent | undefined;
  try {
    doctor = await joinAsDoctor("bridge-doctor");
    const { connection } = doctor;
    const about = connection.connected ? [ok(connection.broker), ...describeGuarantees(connection.guarantees)] : [];
    yield [section, [...about, ...(await checkRetention(doctor)), ...(await rehearse(doctor)).map(ok)]];

    section = "agents";
    const roster = (await doctor.agents({ all: true })).filter(({ host }) => host !== "doctor");
    const online = roster.filter(({ status, host }) => status !== "offline" && host !== "human").map(wakeRoute);
    const woken = wake === undefined ? [] : [await realWake(doctor, wake)];
    yield [section, [...(online.length > 0 ? online : [ok("none is online")]), ...woken]];

    section = "mail";
    const stuck: Finding[] = [];
    for (const agent of roster.filter(({ unread }) => unread > 0)) stuck.push(...(await stuckMail(doctor, agent)));
    yield [section, stuck.length > 0 ? stuck : [ok("none is stuck")]];
  } catch (error) {
    const remedy = `Check the broker that BRIDGE_URL or \`bridge-harness broker use\` chose. Settings and the embedded broker's log are in ${bridgeHome(process.env)}.`;
    yield [section, [{ status: "failure", message: messageOf(error), remedy }]];
  } finally {
    await doctor?.close();
  }
}

function ok(message: string): Finding {
  return { status: "ok", message };
}

function describeGuarantees(guarantees: Guarantees): Line[] {
  const { survivesServerCrash, indexedHistory, exactMailboxLimit, offlineWithinSeconds, caveats } = guarantees;
  return [
    `stored mail ${survivesServerCrash ? "survives" : "may not survive"} a crash of the broker`,
    `searches cover ${indexedHistory ? "all" : "only recent"} history`,
    `the mailbox limit is ${exactMailboxLimit ? "exact" : "approximate when senders race"}`,
    `a frozen or cut-off agent shows as offline within ${offlineWithinSeconds} s`,
    ...caveats,
  ].map((message) => ({ status: "note", message }));
}

function wakeRoute({ name, host, status, wakeable, reason, paused }: RosterEntry): Finding {
  if (wakeable) return ok(`${name} (${host}) is ${status} and can be woken`);
  const remedy = paused ? "Run `bridge-harness resume`." : "Until that changes, prompt it or have it call `read`.";
  return { status: "warning", message: `${name} (${host}) cannot be woken: ${reason}`, remedy };
}

async function realWake(doctor: Agent, name: string): Promise<Finding> {
  const remedy = "Look at its window, and at its host's section below. Restart a host that was running during setup.";
  try {
    const { message, recipients } = await doctor.send(
      name,
      "`bridge-harness doctor` is testing your wake. Do not answer.",
    );
    const obstacle = recipients[0]?.obstacle;
    for (; Date.now() - message.timestamp < patienceMs && !obstacle; await delay(200)) {
      const [delivery] = await doctor.deliveries([message]);
      if (delivery?.state !== "stored") return ok(`${name} took a test message into its conversation`);
    }
    const cause = obstacle ?? `no receipt came in ${patienceMs / 1000} s`;
    return { status: "failure", message: `${name} was not woken by a test message: ${cause}`, remedy };
  } catch (error) {
    return { status: "failure", message: messageOf(error), remedy: "`bridge-harness agents` lists the names." };
  }
}

async function stuckMail(doctor: Agent, agent: RosterEntry): Promise<Finding[]> {
  const { id, name, host, status, unread, held, reason } = agent;
  if (held > 0) {
    const message = `the loop limit holds ${held} of ${name}'s messages`;
    return [{ status: "warning", message, remedy: `Run \`bridge-harness resume ${name}\`.` }];
  }
  const oldest = await doctor.oldestUnread(`id:${id}`);
  const minutes = oldest ? Math.floor((Date.now() - oldest.timestamp) / 60_000) : 0;
  if (minutes < stuckMinutes) return [];
  const message = `${name} has ${unread} unread, the oldest for ${minutes} minutes: ${reason ?? `it is ${status}`}`;
  const remedy =
    host === "human"
      ? "Run `bridge-harness read`."
      : status === "offline"
        ? "Resume its conversation, and it gets them."
        : "Prompt it, or have it call `read`.";
  return [{ status: "warning", message, remedy }];
}
