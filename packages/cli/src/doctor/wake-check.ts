import { type Agent, messageOf } from "@bridge-harness/core";
import type { Finding } from "@bridge-harness/install";
import { patienceMs } from "./rehearsal.ts";

/** A host retries a provider's error for a while before it gives the turn up. */
const turnPatienceMs = 4 * patienceMs;

/** Wakes an agent with a real message. Where its host reports turns, the turn must end well too. */
export async function checkWake(doctor: Agent, name: string): Promise<Finding> {
  try {
    return await wake(doctor, name);
  } catch (error) {
    return { status: "failure", message: messageOf(error), remedy: "`bridge-harness agents` lists the names." };
  }
}

async function wake(doctor: Agent, name: string): Promise<Finding> {
  const remedy = "Look at its window, and at its host's section below. Restart a host that was running during setup.";
  const failure = (what: string): Finding => ({ status: "failure", message: `${name} ${what}`, remedy });
  const took = `${name} took a test message into its conversation`;
  const text = "`bridge-harness doctor` is testing your wake. Say OK, and do nothing else.";
  const { message, recipients } = await doctor.send(name, text, { expectReply: true });
  const { obstacle, reportsTurns } = recipients[0] ?? {};
  if (obstacle) return failure(`was not woken by a test message: ${obstacle}`);
  for (;;) {
    // An ending is sent before its request is closed, so this comes before the mail is read.
    const isOpen = (await doctor.attention(doctor.self.id)).requests.some(({ id }) => id === message.id);
    const ending = (await doctor.read({ waitMs: 300 })).find(({ replyTo }) => replyTo === message.id);
    if (ending?.ending === "failed") {
      const cause = ending.content.replace(/ That ends your request .*/s, "");
      return { status: "failure", message: `the test message failed: ${cause}`, remedy: "Mend that, and try again." };
    }
    const [delivery] = await doctor.deliveries([message]);
    const hasIt = delivery?.state !== "stored";
    if (hasIt && !reportsTurns) return { status: "ok", message: `${took}; it cannot report how the turn ended` };
    if (ending || (hasIt && !isOpen && (await isOnline(doctor, recipients[0]?.id)))) {
      return { status: "ok", message: `${took}, and its turn ended well` };
    }
    const limitMs = reportsTurns ? turnPatienceMs : patienceMs;
    if (Date.now() - message.timestamp < limitMs) continue;
    return failure(
      hasIt
        ? `took a test message, but its turn had not ended after ${limitMs / 1000} s`
        : `was not woken by a test message: no receipt came in ${limitMs / 1000} s`,
    );
  }
}

async function isOnline(doctor: Agent, agent: string | undefined): Promise<boolean> {
  return (await doctor.agents()).some(({ id, status }) => id === agent && status !== "offline");
}
