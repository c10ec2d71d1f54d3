import { randomBytes } from "node:crypto";
import { BridgeError, type Broker, type BrokerConnector } from "@bridge-harness/core";
import { Link } from "@bridge-harness/core/stand-in";
import { hasCode } from "@bridge-harness/system";
import { relayLimits } from "../relay-access.ts";
import { type Keys, openerFor, sealerFor } from "../wire/keys.ts";
import { idOf, type Member } from "../wire/members.ts";
import { type Contents, type Piece, readPacket, signPacket, type Unverified } from "../wire/packet.ts";

const longestBody = 1024 * 1024;

const randomHex = (): string => randomBytes(16).toString("hex");
const mailboxOf = (member: string): string => `share-${member}`;

/** A member's connection to the relay, which is trusted with nothing: it may lose, repeat, change or invent entries. */
export class Relay {
  readonly #link: Link;
  readonly #share: string;
  readonly #me: string;
  readonly #keys: Keys;
  readonly #sealers = new Map<string, ReturnType<typeof sealerFor>>();
  /** False while the relay still takes this member's last process for alive. */
  #isAnnounced = false;

  /** `onPacket` has stored what it keeps of a packet by the time it resolves. */
  constructor(
    connector: BrokerConnector,
    { share, me, keys }: { readonly share: string; readonly me: string; readonly keys: Keys },
    onPacket: (packet: Unverified) => Promise<void>,
  ) {
    this.#link = new Link(connector, relayLimits);
    this.#share = share;
    this.#me = me;
    this.#keys = keys;
    this.#link.onConnect(async (broker) => {
      this.#consume(broker, onPacket).catch((error: unknown) => this.#link.drop(broker, error));
    });
    this.#link.start();
  }

  get connected(): boolean {
    return this.#link.broker !== undefined;
  }

  get problem(): Error | undefined {
    return this.#link.problem;
  }

  /** On `broker serve`, all that someone who was offline hears of a revocation. Unsigned, it ends no share. */
  get refusesToken(): boolean {
    const { connected, problem } = this;
    return !connected && hasCode(problem, "BROKER_REFUSED") && problem?.message.includes("refused the token") === true;
  }

  onChange(listener: () => void): void {
    this.#link.changed.on(listener);
  }

  async send(recipient: Member, contents: Contents, pieces: readonly Piece[] = []): Promise<void> {
    const to = idOf(this.#share, recipient);
    const sealer = this.#sealers.get(to) ?? sealerFor(recipient.keys);
    if (this.#sealers.size > 100) this.#sealers.clear();
    this.#sealers.set(to, sealer);
    const plain = signPacket(this.#keys, { ...contents, share: this.#share, from: this.#me, to, pieces });
    const body = (await (await sealer)(plain)).toString("base64");
    // A copy does no harm, so the relay need not look for one.
    const entry = { id: randomHex(), body, tags: [], text: "", fresh: true };
    const { full } = await this.#connection().mail.append(entry, [mailboxOf(to)]);
    if (full.length > 0) throw new BridgeError("MAILBOX_FULL", `the relay holds no more for ${recipient.name}.`);
  }

  /** For each member that is connected, a mark that changes when they reconnect. It is only ever a hint. */
  async whoIsOn(members: readonly string[]): Promise<readonly (string | undefined)[]> {
    const { broker } = this.#link;
    if (!broker) return [];
    if (!this.#isAnnounced) this.#isAnnounced = await broker.claims.claim(["share", this.#me], randomHex());
    return members.length > 0 ? broker.claims.notes(members.map((id) => ["share", id])) : [];
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  #connection(): Broker {
    if (this.#link.broker) return this.#link.broker;
    throw this.problem ?? new BridgeError("BROKER_UNREACHABLE", "the relay is not connected yet.");
  }

  async #consume(broker: Broker, onPacket: (packet: Unverified) => Promise<void>): Promise<void> {
    const ended = new AbortController();
    const mailbox = mailboxOf(this.#me);
    this.#isAnnounced = false;
    void broker.closed.then(() => ended.abort());
    const open = await openerFor(this.#keys);
    for await (const entries of broker.mail.consume(mailbox, ended.signal)) {
      for (const { body } of entries) {
        const plain = body.length <= longestBody && (await open(Buffer.from(body, "base64")));
        const found = plain && readPacket(plain);
        if (ended.signal.aborted) return;
        if (found && found.packet.share === this.#share && found.packet.to === this.#me) await onPacket(found);
      }
      const ids = entries.map(({ id }) => id);
      broker.mail.ack(mailbox, ids).catch((error: unknown) => this.#link.drop(broker, error));
    }
  }
}
