// Holds a run's history to the promises. It knows nothing of how a broker works, only what that broker declares.
import { checkEndings } from "./endings.ts";

export interface Verdict {
  /** Each starts with the name of the rule. */
  readonly violations: string[];
  readonly figures: Record<string, number>;
}

/** After any other refusal of a send, the message must never arrive. */
const inDoubt = "BROKER_UNREACHABLE";
const expectedRefusals = [inDoubt, "MAILBOX_FULL", "UNKNOWN_ROOM", "NAME_TAKEN", "RESERVED"];
const noRoom = ["STORAGE_FAILED", "BROKER_REFUSED"];

export function check(history, { readers, guarantees }): Verdict {
  const byType = new Map();
  for (const event of history) (byType.get(event.type) ?? byType.set(event.type, []).get(event.type)).push(event);
  const of = (type: string) => byType.get(type) ?? [];
  const crashes = of("crashed");
  /** A broker that says it may forget was killed, and this happened after its last save. */
  const forgettable = (from: number, to: number) =>
    !guarantees.survivesServerCrash && crashes.some(({ at, savedAt }) => to >= savedAt && from <= at);

  /** A slow process may hear of a refusal a while after there is room again. */
  const isForLackOfRoom = ({ code, at }) =>
    noRoom.includes(code) && of("diskFull").some((full) => at >= full.from && at <= full.at + 30_000);
  const unexplained = of("refused").filter((each) => !expectedRefusals.includes(each.code) && !isForLackOfRoom(each));

  const messages = messagesOf(history);
  const accepted = [...messages.values()].filter((message) => message.accepted);
  // Mail that its own sender gave a second to live may expire.
  const missing = accepted
    .filter(({ mayExpire }) => !mayExpire)
    .flatMap((message) =>
      message.accepted.stored
        .filter((reader) => readers.includes(reader) && !message.arrivals.has(reader))
        .map((reader) => ({ ...message, reader })),
    );
  const lost = missing.filter(({ at, accepted }) => !forgettable(at, accepted.at));
  const holds = of("held");
  const arrivals = [...messages.values()].flatMap((message) => [...message.arrivals.values()]);
  const endings = checkEndings(history, forgettable);

  return {
    violations: [
      ...endings.violations,
      ...lost.map(({ key, reader }) => `lost: ${key} was accepted, and never reached ${reader}`),
      ...accepted.flatMap((message) => misaddressed(message, readers)),
      ...unsent(of("got"), messages),
      ...disorder(of("got"), messages),
      ...repeats(messages, of("acknowledged"), crashes),
      ...twoHolders(holds.filter(({ kind, from, to }) => kind === "name" || !forgettable(from, to))),
      ...of("replaced").flatMap((replaced) => twoReaders(replaced, of("got"))),
      ...[...of("failed"), ...unexplained].map(
        ({ agent, code = "its process ended", detail }) => `failed: ${agent}: ${code}: ${detail}`,
      ),
    ],
    figures: {
      accepted: accepted.length,
      deliveries: arrivals.length,
      faults: of("fault").length,
      fullDisks: of("diskFull").length,
      brokerKills: crashes.length,
      retriedSends: of("retried").length,
      ...refusedSends(of("refused")),
      repeats: arrivals.reduce((sum, each) => sum + each.length - 1, 0),
      lost: lost.length,
      lostUnsaved: missing.length - lost.length,
      namesHeld: holds.filter(({ kind }) => kind === "name").length,
      reservationsHeld: holds.filter(({ kind }) => kind === "reservation").length,
      visits: of("visit").length,
      visitorsSweeps: of("swept").length,
      oddMessages: of("odd").length,
      ...endings.figures,
    },
  };
}

/** Each send by its key, with its outcome if the sender lived to hear one, and its arrivals at each reader. */
function messagesOf(history) {
  const messages = new Map();
  for (const [position, event] of history.entries()) {
    if (event.type === "sending") messages.set(event.key, { ...event, position, arrivals: new Map() });
    else if (event.key) messages.get(event.key)[event.type] = event;
    for (const [index, key] of (event.keys ?? []).entries()) {
      const arrivals = messages.get(key)?.arrivals;
      arrivals?.set(event.agent, [...(arrivals.get(event.agent) ?? []), { got: event, id: event.ids[index] }]);
    }
  }
  return messages;
}

/** Every reader is in the room `all` throughout. They come and go in the other. */
function misaddressed({ key, to, accepted: { stored, full }, arrivals }, readers): string[] {
  const meant = to === "room:all" ? readers : to.startsWith("room:") ? [] : [to.replace(/^id:/, "")];
  const skipped = meant.filter((reader) => !stored.includes(reader) && !full.includes(reader));
  // A room's member whose mailbox was full for a retry may have got the first try.
  const strangers = [...arrivals.keys()].filter((reader) => !stored.includes(reader) && !full.includes(reader));
  return [...skipped, ...strangers].map((reader) => `misaddressed: ${key}, for ${to}, left out ${reader}`);
}

function* unsent(gots, messages): Generator<string> {
  for (const { agent, keys } of gots) {
    for (const key of keys) {
      const message = messages.get(key);
      if (message && (message.refused?.code ?? inDoubt) === inDoubt) continue;
      yield `unsent: ${agent} got ${key}, which was ${message ? "refused" : "never sent"}`;
    }
  }
}

/** How many there were with each code. */
function refusedSends(refusals): Record<string, number> {
  const counts = {};
  for (const { key, code } of refusals) if (key) counts[code] = (counts[code] ?? 0) + 1;
  return counts;
}

/** Of first arrivals. A send that was never confirmed has no place in the order: it may still have been on its way. */
function* disorder(gots, messages): Generator<string> {
  const latest = new Map();
  for (const got of gots) {
    for (const key of got.keys) {
      const message = messages.get(key);
      if (!message || message.arrivals.get(got.agent)[0].got !== got) continue;
      const pair = `${message.agent} ${got.agent}`;
      const before = latest.get(pair);
      if (!before || before.position <= message.position) latest.set(pair, message);
      else if (message.accepted) yield `order: ${got.agent} got ${key} after ${before.key}`;
    }
  }
}

function* repeats(messages, acknowledgements, crashes): Generator<string> {
  const acknowledgedAt = new Map(
    acknowledgements.toReversed().flatMap(({ agent, ids, at }) => ids.map((id) => [`${agent} ${id}`, at])),
  );
  for (const { key, at: sentAt, accepted, arrivals } of messages.values()) {
    for (const [reader, each] of arrivals) {
      const id = accepted?.id ?? each[0].id;
      const last = each.at(-1).got;
      if (each.some((arrival) => arrival.id !== id)) yield `repeat: ${reader} got ${key} under another id`;
      if (new Set(each.map(({ got }) => got.life)).size < each.length) {
        yield `repeat: ${reader} got ${key} twice with no crash of its own between`;
      }
      const wasDone = each.length > 1 && acknowledgedAt.get(`${reader} ${id}`) < last.connectedAt;
      if (wasDone && !crashes.some(({ at }) => at > sentAt && at < last.at)) {
        yield `repeat: ${reader} got ${key} again after the broker had confirmed its acknowledgement`;
      }
    }
  }
}

function* twoHolders(holds): Generator<string> {
  const latest = new Map();
  for (const hold of holds.toSorted((a, b) => a.from - b.from)) {
    const before = latest.get(hold.what);
    if (before?.to > hold.from)
      yield `two holders: ${before.agent} and ${hold.agent} had the ${hold.kind} ${hold.what}`;
    if (!(before?.to > hold.to)) latest.set(hold.what, hold);
  }
}

/** A reader can be frozen in the middle of a hand-over, and finishes that one. */
function twoReaders({ agent, life, at }, gots): string[] {
  const late = gots.filter((got) => got.agent === agent && got.life === life && got.at > at && got.connectedAt < at);
  return late.length > 1 ? [`two holders: ${agent} went on reading after another process had taken its id`] : [];
}
