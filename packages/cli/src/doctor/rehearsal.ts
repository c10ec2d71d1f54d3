import { randomUUID } from "node:crypto";
import { type Agent, BridgeError } from "@bridge-harness/core";
import { connect } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";

export const patienceMs = 30_000;

/** In a project of its own, it gets no one else's room mail. Its id is fixed so that runs do not pile up on the roster. */
export function joinAsDoctor(id: string): Promise<Agent> {
  return connect({ id, name: id, host: "doctor", project: "bridge-doctor", temporary: true });
}

/**
 * Does with a second client what agents rely on each other for: a server can serve one client well and still hide two
 * from each other. Resolves with a sentence for each thing that worked, and rejects at the first that did not.
 */
export async function rehearse(doctor: Agent): Promise<string[]> {
  const peer = await joinAsDoctor("bridge-doctor-peer");
  try {
    const { name } = peer.self;
    if (!(await peer.agents()).some(({ id, status }) => id === doctor.self.id && status !== "offline")) {
      throw fault("does not show one client on the roster of another");
    }
    if (await takesName(doctor, name)) throw fault("let two clients have one name");
    const directMs = await deliver(doctor, name, peer);
    const [room] = await Promise.all([peer.joinRoom("doctor"), doctor.joinRoom("doctor")]);
    await deliver(doctor, `room:${room}`, peer);
    return [
      `a message was stored, received and acknowledged in ${Math.round(directMs)} ms`,
      "two clients see each other, cannot take one name, and share a room",
    ];
  } finally {
    await peer.close();
  }
}

function fault(what: string): BridgeError {
  return new BridgeError("BROKER_REFUSED", `the broker ${what}.`);
}

async function takesName(agent: Agent, name: string): Promise<boolean> {
  try {
    await agent.setName(name);
    return true;
  } catch (error) {
    if (hasCode(error, "NAME_TAKEN")) return false;
    throw error;
  }
}

/** Resolves with the milliseconds that it took. */
async function deliver(sender: Agent, address: string, reader: Agent): Promise<number> {
  const start = performance.now();
  const { message } = await sender.send(address, `round trip ${randomUUID()}`, { wake: false });
  for (;;) {
    const received = await reader.read({ waitMs: Math.max(0, start + patienceMs - performance.now()) });
    if (received.some(({ id }) => id === message.id)) return performance.now() - start;
    if (received.length === 0) throw fault(`stored a message to ${address}, but never delivered it`);
  }
}
