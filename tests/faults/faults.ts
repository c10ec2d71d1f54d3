import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@bridge-harness/testing";
import { now } from "./history.mjs";
import type { Member } from "./member.ts";
import type { Target } from "./targets.ts";

export interface Scene {
  readonly server: Target;
  readonly senders: Member[];
  readonly readers: Member[];
  readonly askers: Member[];
  readonly hosts: Member[];
  /** Longer than the broker waits for a silent client. */
  readonly tooLongMs: number;
  record(type: string, fields?: object): void;
}

export interface Fault {
  readonly kind: string;
  /** Absent for the broker. A victim suffers one fault at a time; those of different victims overlap. */
  readonly victim?: Member;
  /** Resolves once the fault is over. */
  strike(): Promise<void>;
}

/** Longer than an asker gives an offline host to come back. */
const askersPatienceMs = 7000;

async function freeze(pid: number, during: () => Promise<unknown>): Promise<void> {
  process.kill(pid, "SIGSTOP");
  await during();
  process.kill(pid, "SIGCONT");
}

async function cut(members: Member[], ms: number): Promise<void> {
  for (const { network } of members) network?.cut();
  await sleep(ms);
  for (const { network } of members) network?.heal();
}

const ofClients: Record<string, (member: Member, ms: number, scene: Scene) => Promise<void>> = {
  async kill(member) {
    await member.child.kill("SIGKILL");
    await member.revive();
  },
  /**
   * A reader or an asker dies between hand-over and acknowledgement, a sender on hearing that a message is stored, and
   * a host with a request in hand.
   */
  async "kill at the worst moment"(member) {
    member.order("crash");
    const { process: doomed } = member.child;
    await until(`${member.id} to crash`, () => doomed.signalCode || doomed.exitCode !== null);
    await member.revive();
  },
  freeze: (member, ms) => freeze(member.child.process.pid, () => sleep(ms)),
  "freeze until offline": (member, _, { tooLongMs }) => freeze(member.child.process.pid, () => sleep(tooLongMs)),
  async "freeze with a request in hand"(member, _, { tooLongMs }) {
    const { child } = member;
    const stops = () => child.stdout.split("stopping").length;
    const before = stops();
    member.order("freeze");
    await until(`${member.id} to freeze`, () => stops() > before);
    await sleep(tooLongMs + askersPatienceMs);
    child.process.kill("SIGCONT");
  },
  async "freeze until replaced"(member, _, { record }) {
    const old = member.child;
    const life = member.lives.length - 1;
    await freeze(old.process.pid, async () => {
      await sleep(2000);
      await member.revive();
      record("replaced", { agent: member.id, life });
    });
    await Promise.race([old.exited, sleep(5000)]);
    await old.kill("SIGKILL");
  },
  /** The wall clock and the bridge's go on, and the monotonic one does not. */
  async sleep(member) {
    await member.obeys("sleep");
  },
  async "clock jump"(member, ms) {
    await member.obeys("jump");
    await sleep(ms);
    await member.obeys("jump");
  },
  cut: (member, ms) => cut([member], ms),
  async stall({ network }, ms) {
    network.stall();
    await sleep(ms);
    network.heal({ thaw: true });
  },
  /** The client gives the connection up and makes another. What it wrote to the first then arrives after all. */
  async "stall until given up"({ network }, _, { tooLongMs }) {
    network.stall();
    network.heal();
    await sleep(tooLongMs);
    network.heal({ thaw: true });
  },
};

const ofBroker: Record<string, (scene: Scene, ms: number) => Promise<void>> = {
  async kill({ server, record }, ms) {
    await server.kill("SIGKILL");
    record("crashed", { savedAt: server.savedAt?.() });
    await sleep(ms / 4);
    await server.restart();
  },
  async "full disk"({ server, record }, ms) {
    const from = now();
    const makeRoom = await server.fillDisk();
    await sleep(3000 + ms);
    await makeRoom();
    record("diskFull", { from });
  },
  freeze: async ({ server }, ms) => freeze(await server.pid(), () => sleep(ms)),
  "freeze until given up": async ({ server, tooLongMs }) => freeze(await server.pid(), () => sleep(tooLongMs)),
  cut: ({ senders, readers, askers, hosts }, ms) => cut([...senders, ...readers, ...askers, ...hosts], ms / 4),
};

const long = [
  "host: freeze with a request in hand",
  "reader: freeze until replaced",
  "anyone: freeze until offline",
  "anyone: stall until given up",
];
const brief = [
  ...["kill", "kill at the worst moment", "freeze", "cut", "cut", "stall"].flatMap((kind) => [
    `sender: ${kind}`,
    `reader: ${kind}`,
  ]),
  "reader: kill",
  "host: kill at the worst moment",
  "host: kill",
  "asker: kill at the worst moment",
  "asker: kill",
  "anyone: sleep",
  "sender: clock jump",
  "reader: clock jump",
  ...["kill", "kill", "freeze", "cut", "full disk"].map((kind) => `broker: ${kind}`),
];

/** Dealt 29 at a time, so that a short run has every kind but the broker's long freeze, and ends soon. */
export function dealKinds(random, count: number): string[] {
  const kinds = [];
  for (let round = 0; kinds.length < count; round++) {
    kinds.push(...long, ...random.shuffled(brief), ...(round % 4 === 1 ? ["broker: freeze until given up"] : []));
  }
  return kinds.slice(0, count);
}

export function planFault(kind: string, random, scene: Scene): Fault {
  const [who, what] = kind.split(": ");
  const ms = random.between(20, 1200);
  if (who === "broker") return { kind, strike: () => ofBroker[what](scene, ms) };
  const members = who === "anyone" ? [...scene.senders, ...scene.readers] : scene[`${who}s`];
  const victim: Member = random.pick(members.filter(({ network }) => network || !/cut|stall/.test(what)));
  return { kind, victim, strike: () => ofClients[what](victim, ms, scene) };
}
