import { randomBytes } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { chooseBroker, isNetworkPrivate, personOf } from "@bridge-harness/connect/internal";
import { BridgeError, projectRoot, repositoryOf } from "@bridge-harness/core/internal";
import { hasCode, quote } from "@bridge-harness/system";
import { readLinkState } from "./link-state.ts";
import { holdsOwnSecret, isOwnLogin, ownSecretShared, withoutLogin } from "./own-secrets.ts";
import { connectorFor, findRelay, leastAccess, setToken, visit } from "./relay-access.ts";
import { awaitLink, startLink } from "./start-link.ts";
import { endings, isCreator, othersIn, ownId, passDue, removeMember, type Share, setMembers } from "./state.ts";
import { type ShareStatus, statusOf } from "./status.ts";
import { Store } from "./store.ts";
import { decodeCode, encodeCode } from "./wire/code.ts";
import { generateKeys } from "./wire/keys.ts";
import { mostMembers, nameOf } from "./wire/members.ts";
import type { Standing } from "./wire/news.ts";

const longestInvitationMs = 24 * 60 * 60 * 1000;
/** How long a command waits for the link. What is not done by then is done later. */
const patienceMs = 30_000;

const random = (encoding: "hex" | "base64url"): string => randomBytes(16).toString(encoding);

/** What the `share` commands do, for the repository that holds `cwd`. */
export class Shares {
  #store: Store;
  readonly #place: Pick<Share, "root" | "repository">;

  constructor(env: NodeJS.ProcessEnv, cwd: string) {
    this.#store = new Store(env);
    this.#place = { root: projectRoot(cwd), repository: repositoryOf(cwd, env.BRIDGE_PROJECT?.trim() || undefined) };
  }

  async create(via: string, as?: string): Promise<ShareStatus> {
    const given = this.#store.env;
    // The link that this starts must not take the share's login for that of this person's own bridge.
    if (!isOwnLogin(given, via.trim())) this.#store = new Store(withoutLogin(given));
    const store = this.#store;
    const id = random("hex");
    this.#checkPlace();
    store.checkFree({ id, ...this.#place });
    const keys = await generateKeys();
    const own = personOf(store.env).defaultName.replace(/[^\p{L}\p{Nd}._-]+/gu, "-");
    const me = { name: nameOf(as ?? own.slice(0, 24)), keys: keys.public };
    const { relay, host } = await findRelay(given, via);
    const access = host ? { ...relay, token: random("hex") } : relay;
    const share: Share = { ...this.#blank(), id, me, creator: me, relay: access, host };
    setMembers(share, keys, [me]);
    await this.#add(share, async () => {
      if (!host) return store.add({ ...share, relay: await leastAccess(store, share) }, keys);
      await setToken(store, share, access.token, {});
      await this.#reach(share, "the relay gives members no tokens of their own. Upgrade `broker serve` there");
      store.add(share, keys);
    });
    return this.#settled(id, ({ state }) => state === "connected");
  }

  /** An earlier code for that name stops working. */
  async invite(typed: string, lastsMs: number = longestInvitationMs): Promise<{ code: string; expiresAt: number }> {
    const share = this.#createdHere("invite");
    const name = nameOf(typed);
    if (holdsOwnSecret(this.#store.env, share.relay)) throw new BridgeError("NOT_ALLOWED", `${ownSecretShared}.`);
    if (lastsMs > longestInvitationMs) throw new BridgeError("INVALID_INPUT", "an invitation lasts 24 hours at most.");
    const members = share.list?.members ?? [];
    if (members.some((member) => member.name === name)) {
      throw new BridgeError("NAME_TAKEN", `${quote(name)} is a member already. Choose another name, or revoke them.`);
    }
    if (members.length >= mostMembers)
      throw new BridgeError("SHARE_FULL", `a share has ${mostMembers} members at most.`);
    const [secret, expiresAt] = [random("base64url"), Math.round(Date.now() + lastsMs)];
    const token = share.host && random("hex");
    await setToken(this.#store, share, token, { expiresAt });
    this.#store.update(share.id, (each) => {
      withdraw(each, name);
      each.invitations.push({ name, secret, expiresAt, token, pass: "expiring" });
    });
    await startLink(this.#store);
    const relay = token ? { ...share.relay, token } : share.relay;
    return { code: encodeCode({ share: share.id, creator: share.me, name, secret, expiresAt, relay }), expiresAt };
  }

  /** If the creator is offline, the state is `joining`, and the link finishes by itself. */
  async join(code: string): Promise<ShareStatus> {
    const store = this.#store;
    const { share: id, creator, name, secret, expiresAt, relay } = decodeCode(code);
    const refusal = (cause: string): BridgeError =>
      new BridgeError("INVITATION_REFUSED", `${cause}. Ask ${creator.name} for a new code.`);
    if (expiresAt <= Date.now()) throw refusal(endings.expired);
    this.#checkPlace();
    if (store.share(id)?.secret !== secret || store.share(id)?.ended) {
      store.checkFree({ id, ...this.#place });
      store.remove(id);
      const keys = await generateKeys();
      const share: Share = { ...this.#blank(), id, me: { name, keys: keys.public }, creator, relay, secret };
      await this.#add(share, async () => {
        await this.#reach(share, `the invitation was withdrawn, or has been used. Ask ${creator.name} for a new code`);
        store.add(share, keys);
      });
    }
    const status = await this.#settled(id, ({ state, members }) =>
      state === "connected"
        ? members.some((each) => each.creator && each.online && each.standingThere)
        : state === "ended",
    );
    if (status.state !== "ended") return status;
    store.remove(id);
    throw refusal(status.problem ?? endings.unknown);
  }

  /** `words` lets closing words and providers' errors cross to them. Without it, that stays as it was. */
  async decide(typed: string, standing: Standing, words?: boolean): Promise<ShareStatus> {
    return this.decideById(memberNamed(this.#here(), typed), standing, words);
  }

  /** For a member of any share of this home. A `held-mail` need has their id as that of its `agent`. */
  async decideById(id: string, standing: Standing, words?: boolean): Promise<ShareStatus> {
    const store = this.#store;
    const share = store.shares().find((each) => othersIn(each).has(id));
    if (!share) throw new BridgeError("UNKNOWN_RECIPIENT", "that is no member of a share. They may have left.");
    store.update(share.id, ({ choices }) => {
      choices[id] = { standing, words: words ?? choices[id]?.words };
    });
    // Room mail that is sent as soon as this returns goes by the decision.
    await awaitLink(store, 10_000, () => {
      const link = readLinkState(store.env);
      const isApplied = link?.shares[ownId(share)]?.inRooms?.includes(id) === (standing === "allowed");
      return isApplied || link?.problem;
    });
    return statusOf(store, store.share(share.id) ?? share);
  }

  /** It counts here at once. False if the relay has yet to be told, which the link then does when it can. */
  async revoke(typed: string): Promise<boolean> {
    const store = this.#store;
    const { id } = this.#createdHere("revoke");
    store.update(id, (share) => {
      if (!withdraw(share, nameOf(typed))) removeMember(share, store.keys(id), memberNamed(share, typed));
    });
    const isDone = await awaitLink(store, patienceMs, () => {
      const share = store.share(id);
      if (!share || statusOf(store, share).problem?.startsWith("BROKER_")) return false;
      const isTold = share.former.every(({ told }) => told) && share.invitations.every((it) => it.pass === passDue(it));
      return (isTold && store.peersOf(id).every((peer) => othersIn(share).has(peer))) || undefined;
    });
    return isDone ?? false;
  }

  /** For the creator, it ends the share for everyone. */
  async leave(): Promise<ShareStatus> {
    const store = this.#store;
    const { id } = this.#here(true);
    const before = statusOf(store, this.#here(true));
    store.update(id, (share) => {
      if (isCreator(share))
        share.former.push(...[...othersIn(share).values()].map((member) => ({ member, told: false })));
      for (const invitation of share.invitations) invitation.withdrawn = true;
      share.ended ??= "left";
    });
    const closedAt = await awaitLink(store, patienceMs, () => (store.share(id) ?? { closedAt: 1 }).closedAt);
    if (closedAt) store.remove(id);
    return before;
  }

  /** Of every share of this home. It starts the link if need be. */
  async status(): Promise<ShareStatus[]> {
    const store = this.#store;
    const all = (): ShareStatus[] => store.shares().map((share) => statusOf(store, share));
    await awaitLink(store, 10_000, () => (all().some(isStarting) ? undefined : true));
    return all();
  }

  /** A new terminal starts in the home folder, and a code works only once. */
  #checkPlace(): void {
    const { root } = this.#place;
    const home = this.#store.env.HOME || homedir();
    if (!existsSync(home) || realpathSync(home) !== realpathSync(root)) return;
    throw new BridgeError(
      "INVALID_INPUT",
      `${root} is your home folder. Run this in the repository that is to be shared.`,
    );
  }

  /** A share that cannot be added leaves no certificate or credentials behind. */
  async #add({ id }: Share, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => {
      if (!this.#store.share(id)) this.#store.remove(id);
      throw error;
    });
  }

  #blank(): Omit<Share, "id" | "me" | "creator" | "relay"> {
    const privateNetwork = isNetworkPrivate(chooseBroker(this.#store.env).env);
    return { ...this.#place, privateNetwork, choices: {}, invitations: [], former: [] };
  }

  async #reach(share: Share, ifTokenRefused: string): Promise<void> {
    const { relay } = share;
    await visit(connectorFor(this.#store, share, relay), async () => {}).catch((error: unknown) => {
      const isOurs = /^ws/i.test(relay.url) && hasCode(error, "BROKER_REFUSED") && /refused the token/.test(`${error}`);
      throw isOurs ? new BridgeError("BROKER_REFUSED", `${ifTokenRefused}.`) : error;
    });
  }

  async #settled(id: string, isSettled: (status: ShareStatus) => boolean): Promise<ShareStatus> {
    const status = (): ShareStatus => statusOf(this.#store, this.#store.share(id) ?? this.#here());
    await awaitLink(this.#store, patienceMs, () => isSettled(status()) || undefined);
    return status();
  }

  #here(evenIfOver = false): Share {
    const { root, repository } = this.#place;
    const all = this.#store.shares();
    // A repository's key changes with its remote, and the share must still be there to be left.
    const share = all.find((each) => each.repository === repository) ?? all.find((each) => each.root === root);
    if (share?.ended && !evenIfOver)
      throw new BridgeError("NOT_SHARED", `this share is over: ${endings[share.ended]}.`);
    if (share) return share;
    const elsewhere = all.length > 0 ? `, or run this in ${all.map((each) => each.root).join(" or ")}` : "";
    throw new BridgeError(
      "NOT_SHARED",
      `${root} is not shared. Start with \`bridge-harness share create\`${elsewhere}.`,
    );
  }

  #createdHere(verb: string): Share {
    const share = this.#here();
    if (isCreator(share)) return share;
    const remedy = verb === "revoke" ? ", or use `bridge-harness share refuse`" : "";
    throw new BridgeError("NOT_ALLOWED", `only the share's creator can ${verb}. Ask ${share.creator.name}${remedy}.`);
  }
}

function isStarting({ state, problem }: ShareStatus): boolean {
  return state === "connecting" || problem?.startsWith("the link is not running") === true;
}

/** True if the name had an invitation that was not used. */
function withdraw({ invitations }: Share, name: string): boolean {
  const open = invitations.filter((each) => each.name === name && !each.usedBy && !each.withdrawn);
  for (const invitation of open) invitation.withdrawn = true;
  return open.length > 0;
}

function memberNamed(share: Share, typed: string): string {
  const name = nameOf(typed);
  const others = [...othersIn(share)];
  const [id] = others.find(([, member]) => member.name === name) ?? [];
  if (id) return id;
  const known = others.map(([, member]) => quote(member.name)).join(", ");
  const remedy = known ? `The others are ${known}` : "Nobody else has joined yet";
  throw new BridgeError("UNKNOWN_RECIPIENT", `no other member is called ${quote(name)}. ${remedy}.`);
}
