import type { RelayAccess } from "./wire/code.ts";
import type { Keys } from "./wire/keys.ts";
import { idOf, type Member, type MemberList, type SignedList, signList } from "./wire/members.ts";
import type { Named, News, Standing } from "./wire/news.ts";
import type { Verdict } from "./wire/packet.ts";

/** One share, as this person's commands and link both keep it. */
export interface Share {
  readonly id: string;
  /** The folder in which it was created or joined, and that folder's repository. */
  readonly root: string;
  readonly repository: string;
  readonly me: Member;
  readonly creator: Member;
  readonly relay: RelayAccess;
  /** This person said so when they created or joined it. The link may be started by someone who has not. */
  readonly privateNetwork?: boolean;
  /** Absent until the creator has answered. */
  list?: MemberList & { readonly signed: SignedList };
  /** The invitation's, until then. */
  secret?: string;
  /** The link then winds it up, and sets `closedAt`. */
  ended?: Verdict | "left";
  closedAt?: number;
  /** By member id. Anyone else is held. */
  readonly choices: Record<string, Choice>;
  /** The rest is the creator's alone. This is how it hands out tokens on `broker serve`: here, or with the main one. */
  readonly host?: "local" | RelayAccess;
  invitations: Invitation[];
  /** Those who were revoked or left. Each is told once, and again whenever they write. */
  former: { readonly member: Member; told: boolean }[];
}

export interface Choice {
  readonly standing: Standing;
  /** Whether closing words and providers' errors cross to them. */
  readonly words?: boolean;
}

export interface Invitation {
  readonly name: string;
  readonly secret: string;
  readonly expiresAt: number;
  /** The id of the member who used it. */
  usedBy?: string;
  withdrawn?: boolean;
  /** On `broker serve`: its token, and what the relay was last told of that. */
  readonly token?: string;
  pass?: "expiring" | "lasting" | "ended";
}

/** What the link remembers of one other member. */
export interface Peer {
  member?: Member;
  /** Of our pieces: the last that was queued, and the last that they have confirmed. */
  queued: number;
  confirmed: number;
  /** Of theirs: the last that is stored with none missing before it, and the last that they know to be held. */
  stored: number;
  heldThrough: number;
  knows: { readonly list: number; readonly news: number };
  theirs?: News;
  ours?: News;
  /** Their agents with which mail was exchanged lately, latest first. These can be answered even if no longer listed. */
  correspondents: (Named & { readonly at: number })[];
}

/** Why a share is over, completing "This share is over:" and "Could not join:". */
export const endings: Record<NonNullable<Share["ended"]>, string> = {
  unknown: "the creator does not know this invitation, or has withdrawn it",
  expired: "the invitation has expired",
  used: "the invitation has been used already",
  full: "the share has no room for another member",
  revoked: "the creator has revoked your membership",
  ended: "its creator has ended it",
  left: "you left it",
};

export const ownId = (share: Share): string => idOf(share.id, share.me);
export const isCreator = (share: Share): boolean => ownId(share) === idOf(share.id, share.creator);
export const choiceOf = (share: Share, member: string): Choice => share.choices[member] ?? { standing: "held" };

/** The other members, by id. */
export function othersIn(share: Share): Map<string, Member> {
  const members = share.ended ? [] : (share.list?.members ?? []);
  const others = new Map(members.map((member) => [idOf(share.id, member), member]));
  others.delete(ownId(share));
  return others;
}

/** For the creator: signs the next version of the list. */
export function setMembers(share: Share, keys: Keys, members: readonly Member[]): void {
  const list = { share: share.id, version: (share.list?.version ?? 0) + 1, members };
  share.list = { ...list, signed: signList(keys, list) };
}

/** For the creator. The link then tells the member, and ends their token. */
export function removeMember(share: Share, keys: Keys, id: string): void {
  const member = othersIn(share).get(id);
  if (!member) return;
  setMembers(share, keys, share.list?.members.filter((each) => each !== member) ?? []);
  share.former = [...share.former.slice(-99), { member, told: false }];
  for (const invitation of share.invitations) if (invitation.usedBy === id) invitation.withdrawn = true;
  delete share.choices[id];
}

/** What the relay should have been told of an invitation's token. */
export function passDue({ withdrawn, usedBy }: Invitation): Invitation["pass"] {
  return withdrawn ? "ended" : usedBy ? "lasting" : "expiring";
}
