import { personOf } from "@bridge-harness/connect/internal";
import { type Agent, type Guarantees, messageOf, type Need, type RosterEntry } from "@bridge-harness/core";
import type { Finding } from "@bridge-harness/install";
import { bridgeHome } from "@bridge-harness/kit";
import { duration } from "@bridge-harness/system";
import { checkRetention } from "../retention.ts";
import { seeToKeeper } from "../session.ts";
import { joinAsDoctor, rehearse } from "./rehearsal.ts";
import type { Line, Section } from "./section.ts";
import { checkWake } from "./wake-check.ts";

export async function* checkBridge(wake: string | undefined): AsyncGenerator<Section> {
  let section = "broker";
  let doctor: Agent | undefined;
  try {
    doctor = await joinAsDoctor("bridge-doctor");
    const { connection } = doctor;
    const about = connection.connected ? [ok(connection.broker), ...describeGuarantees(connection.guarantees)] : [];
    yield [section, [...about, ...(await checkRetention(doctor)), ...(await rehearse(doctor)).map(ok)]];

    section = "agents";
    const roster = (await doctor.agents()).filter(({ host }) => host !== "doctor");
    const online = roster.filter(({ status, host }) => status !== "offline" && host !== "human").map(wakeRoute);
    // Before the test message, which may add failures of its own.
    await seeToKeeper();
    const { needs } = await doctor.attention(personOf(process.env).id);
    const woken = wake === undefined ? [] : [await checkWake(doctor, wake)];
    yield [section, [...(online.length > 0 ? online : [ok("none is online")]), ...woken]];

    section = "mail";
    yield [section, needs.length > 0 ? needs.map(warning) : [ok("none is stuck, and nothing needs you")]];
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

/** People paste this report in public, so it holds none of their mail. */
function warning({ kind, summary, since, detail, remedy }: Need): Finding {
  const cause = kind === "mail" || kind === "request" ? undefined : detail;
  const message = `${summary} (${duration(Date.now() - since)})${cause ? `: ${cause}` : ""}`;
  return { status: "warning", message, remedy };
}
