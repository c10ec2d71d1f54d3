import { timingSafeEqual } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Backoff } from "@bridge-harness/system";
import { setToken } from "../relay-access.ts";
import { isCreator, othersIn, ownId, passDue, removeMember, type Share, setMembers } from "../state.ts";
import type { Store } from "../store.ts";
import { type Keys, sealerFor } from "../wire/keys.ts";
import { idOf, isUnambiguous, type Member, mostMembers, type SignedList, verifyList } from "../wire/members.ts";
import type { Unverified, Verdict } from "../wire/packet.ts";
import { log } from "./chore.ts";
import type { Relay } from "./relay.ts";

/** Someone who is connected has this long to hear that they are out, before their token ends. */
const farewellMs = 1000;
/** A used code is told apart from an unknown one for this long. */
const invitationsKeptMs = 7 * 24 * 60 * 60 * 1000;
const remindEveryMs = 10_000;

/** Who is in one share: joining, the creator's list, and leaving. */
export class Membership {
  readonly #store: Store;
  readonly #relay: Relay;
  readonly #keys: Keys;
  readonly #share: () => Share;
  readonly #toldAt = new Map<string, number>();
  #request = { backoff: new Backoff(2000, 3_600_000), dueAt: 0 };

  constructor(store: Store, relay: Relay, keys: Keys, share: () => Share) {
    this.#store = store;
    this.#relay = relay;
    this.#keys = keys;
    this.#share = share;
  }

  /** Acts on what a packet says of membership. True if it is signed by the present member whom it names. */
  async check({ packet, isFrom }: Unverified): Promise<boolean> {
    const { from, join, list, verdict, leaving } = packet;
    if (list) this.#adopt(list);
    const share = this.#share();
    if (join) {
      const isGenuine = isCreator(share) && from === idOf(share.id, join.member) && isFrom(join.member.keys);
      if (isGenuine) await this.#answer(join.member, join.secret).catch((error) => log("answer a newcomer", error));
      return false;
    }
    if (verdict) {
      // Once someone is a member, an old refusal of their code says nothing.
      const applies = !share.list || verdict === "revoked" || verdict === "ended";
      if (applies && from === idOf(share.id, share.creator) && isFrom(share.creator.keys)) this.#end(verdict);
      return false;
    }
    const member = othersIn(share).get(from);
    if (!member) {
      const former = share.former.find((each) => idOf(share.id, each.member) === from)?.member;
      if (former && isFrom(former.keys)) await this.#remind(former).catch((error) => log("turn mail away", error));
      return false;
    }
    if (!isFrom(member.keys)) return false;
    if (leaving && isCreator(share)) this.#store.update(share.id, (each) => removeMember(each, this.#keys, from));
    return !leaving;
  }

  /** Does what is due at the relay: asking to join, telling those who are out, and keeping tokens in step. */
  async tend(): Promise<void> {
    const share = this.#share();
    if (share.secret && !share.ended && this.#relay.connected && performance.now() >= this.#request.dueAt) {
      await this.#relay.send(share.creator, { join: { secret: share.secret, member: share.me } });
      this.#request.dueAt = performance.now() + this.#request.backoff.next();
    }
    const untold = this.#relay.connected ? share.former.filter(({ told }) => !told) : [];
    // A mailbox that is full must not keep a token alive.
    await Promise.allSettled(untold.map(({ member }) => this.#dismiss(member)));
    if (untold.length > 0) {
      this.#store.update(share.id, ({ former }) => {
        for (const each of former.slice(0, share.former.length)) each.told = true;
      });
      if (share.host) await sleep(farewellMs);
    }
    for (const invitation of share.invitations) {
      const { secret, token, expiresAt, pass, usedBy } = invitation;
      const due = passDue(invitation);
      const isSpent = (due === "ended" || !usedBy) && expiresAt + invitationsKeptMs < Date.now();
      if (due === pass && !isSpent) continue;
      if (due !== pass) await setToken(this.#store, share, token, due === "ended" ? due : usedBy ? {} : { expiresAt });
      this.#store.update(share.id, (each) => {
        const others = each.invitations.filter((other) => other.secret !== secret);
        const present = each.invitations.filter((other) => other.secret === secret && !isSpent);
        each.invitations = [...others, ...present.map((other) => ({ ...other, pass: due }))];
      });
    }
  }

  /** For someone who is leaving. If the relay cannot be reached, the others are not told. */
  async sayGoodbye(): Promise<void> {
    const share = this.#share();
    if (isCreator(share)) {
      await this.tend();
      await setToken(this.#store, share, share.relay.token, "ended");
    } else await this.#relay.send(share.creator, { leaving: true });
  }

  #dismiss(member: Member): Promise<void> {
    return this.#relay.send(member, { verdict: this.#share().ended ? "ended" : "revoked" });
  }

  async #remind(member: Member): Promise<void> {
    const { sign } = member.keys;
    if (performance.now() - (this.#toldAt.get(sign) ?? Number.NEGATIVE_INFINITY) < remindEveryMs) return;
    this.#toldAt.set(sign, performance.now());
    await this.#dismiss(member);
  }

  #end(verdict: Verdict): void {
    this.#store.update(this.#share().id, (share) => {
      share.ended ??= verdict;
    });
  }

  #adopt(signed: SignedList): void {
    const { id, creator, list: before } = this.#share();
    const list = verifyList(id, creator, signed);
    if (!list || list.version <= (before?.version ?? 0)) return;
    const ids = list.members.map((member) => idOf(id, member));
    this.#store.update(id, (share) => {
      if (!ids.includes(ownId(share))) {
        // A list from before this person joined is none of theirs.
        if (share.list) share.ended ??= "revoked";
        return;
      }
      share.list = { ...list, signed };
      share.secret = undefined;
      for (const member of Object.keys(share.choices)) if (!ids.includes(member)) delete share.choices[member];
    });
  }

  /** Someone who is let in hears of it by getting the list, which is sent until they confirm it. */
  async #answer(member: Member, secret: string): Promise<void> {
    await sealerFor(member.keys);
    const verdict = this.#store.update(this.#share().id, (share): Verdict | undefined => {
      const id = idOf(share.id, member);
      const invitation = share.invitations.find(
        (each) => timingSafeEqual(Buffer.from(each.secret), Buffer.from(secret)) && each.name === member.name,
      );
      const members = [...(share.list?.members ?? []), member];
      if (share.ended) return "ended";
      if (othersIn(share).has(id)) return undefined;
      if (invitation?.usedBy) return invitation.usedBy === id ? "revoked" : "used";
      if (!invitation || invitation.withdrawn) return "unknown";
      if (invitation.expiresAt <= Date.now()) return "expired";
      if (members.length > mostMembers || !isUnambiguous({ share: share.id, members })) return "full";
      invitation.usedBy = id;
      setMembers(share, this.#keys, members);
      return undefined;
    });
    if (verdict) await this.#relay.send(member, { verdict });
  }
}
