import { type LinkState, readLinkState } from "./link-state.ts";
import { holdsOwnSecret, ownSecretShared } from "./own-secrets.ts";
import { addressOf } from "./relay-access.ts";
import { choiceOf, endings, isCreator, othersIn, ownId, type Share } from "./state.ts";
import type { Store } from "./store.ts";
import { idOf } from "./wire/members.ts";
import type { Standing } from "./wire/news.ts";

export interface MemberStatus {
  readonly id: string;
  readonly name: string;
  /** Compare it with what they see as their own, by a way that the relay has no part in. */
  readonly fingerprint: string;
  readonly creator: boolean;
  readonly online: boolean;
  /** Of their mail here, and of this person's mail there if they have said. */
  readonly standing: Standing;
  readonly standingThere?: Standing;
  /** Whether closing words and providers' errors cross to them. */
  readonly closingWords: boolean;
  /** How many of their messages are held here, and how many for them their machine has yet to confirm. */
  readonly held: number;
  readonly waiting: number;
  /** False while they may not know of a newcomer, or of a revocation. */
  readonly hasMemberList: boolean;
}

export interface ShareStatus {
  readonly root: string;
  /** Holds no secret. */
  readonly relay: string;
  readonly name: string;
  readonly fingerprint: string;
  readonly creator: boolean;
  readonly state: "connected" | "connecting" | "joining" | "down" | "ended";
  /** Why it is down, or has ended. */
  readonly problem?: string;
  /** Set if its codes open this person's own bridge, with what to do. */
  readonly danger?: string;
  readonly members: readonly MemberStatus[];
  readonly invitations: readonly { readonly name: string; readonly expiresAt: number }[];
}

export const fingerprint = (id: string): string => id.replace(/.{4}(?=.)/g, "$& ");

export function statusOf(store: Store, share: Share): ShareStatus {
  const link = readLinkState(store.env);
  return {
    root: share.root,
    relay: addressOf(share.relay),
    name: share.me.name,
    fingerprint: fingerprint(ownId(share)),
    creator: isCreator(share),
    ...stateOf(share, link),
    danger: isCreator(share) && holdsOwnSecret(store.env, share.relay) ? ownSecretShared : undefined,
    members: [...othersIn(share)].map(([id, { name }]) => {
      const { theirs, knows } = store.peer(id);
      const { held, waiting } = store.backlog(id);
      const { standing, words = false } = choiceOf(share, id);
      return {
        id,
        name,
        fingerprint: fingerprint(id),
        creator: id === idOf(share.id, share.creator),
        online: link?.shares[ownId(share)]?.online.includes(id) ?? false,
        standing,
        standingThere: theirs?.standing,
        closingWords: words,
        held: held.count,
        waiting: waiting.count,
        hasMemberList: knows.list >= (share.list?.version ?? 0),
      };
    }),
    invitations: share.invitations
      .filter(({ usedBy, withdrawn, expiresAt }) => !usedBy && !withdrawn && expiresAt > Date.now())
      .map(({ name, expiresAt }) => ({ name, expiresAt })),
  };
}

function stateOf(share: Share, link: LinkState | undefined): Pick<ShareStatus, "state" | "problem"> {
  const { ended, list } = share;
  if (ended) return { state: "ended", problem: endings[ended] };
  if (!link) return { state: "down", problem: "the link is not running. See `bridge-harness keeper logs link`" };
  const { connected, problem = link.problem } = link.shares[ownId(share)] ?? {};
  if (problem) return { state: "down", problem };
  return { state: !connected ? "connecting" : list ? "connected" : "joining" };
}
