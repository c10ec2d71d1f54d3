import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { Database } from "./database.ts";
import { linkFiles } from "./link-files.ts";
import type { Peer, Share } from "./state.ts";
import { parse } from "./wire/json.ts";
import { type Keys, storedKeys } from "./wire/keys.ts";

/** This home's shares, in a folder that only its user can open. */
export class Store {
  readonly env: NodeJS.ProcessEnv;
  readonly db: Database;
  readonly #folder: string;

  constructor(env: NodeJS.ProcessEnv) {
    this.env = env;
    this.#folder = linkFiles(env).folder;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.db = open(linkFiles(env).database);
  }

  shares(): Share[] {
    return this.db.objects("SELECT json FROM shares ORDER BY rowid");
  }

  share(id: string): Share | undefined {
    return this.db.objects<Share>("SELECT json FROM shares WHERE id = ?", id)[0];
  }

  /** Takes the place of one for the same repository that is over. */
  add(share: Share, keys: Keys): void {
    this.db.atomically(() => {
      this.checkFree(share);
      for (const { id } of this.#clashing(share)) this.remove(id);
      this.saveFile(share.id, "keys.json", JSON.stringify(keys));
      this.db.write("INSERT INTO shares VALUES (?, ?)", share.id, JSON.stringify(share));
    });
  }

  checkFree(share: Pick<Share, "id" | "repository">): void {
    const other = this.#clashing(share).find(({ closedAt }) => !closedAt);
    if (!other) return;
    const remedy = "See `bridge-harness share status`, or run `bridge-harness share leave` there first";
    throw new BridgeError("ALREADY_SHARED", `${other.root} is in a share already. ${remedy}.`);
  }

  /** `edit` changes the share in place. No other process writes in between. */
  update<T>(id: string, edit: (share: Share) => T): T | undefined {
    return this.db.atomically(() => {
      const share = this.share(id);
      if (!share) return undefined;
      const result = edit(share);
      this.db.write("UPDATE shares SET json = ? WHERE id = ?", JSON.stringify(share), id);
      return result;
    });
  }

  remove(id: string): void {
    this.db.atomically(() => {
      for (const member of this.peersOf(id)) this.removePeer(member);
      this.db.write("DELETE FROM shares WHERE id = ?", id);
    });
    rmSync(join(this.#folder, id), { recursive: true, force: true });
  }

  keys(share: string): Keys {
    const path = join(this.#folder, share, "keys.json");
    const keys = parse(storedKeys, readFileSync(path, "utf8"));
    if (keys) return keys;
    throw new BridgeError("STORAGE_FAILED", `${path} is damaged. Restore it, or leave the share and join again.`);
  }

  /** Returns its path. */
  saveFile(share: string, name: string, content: string): string {
    const path = this.pathOf(share, name);
    mkdirSync(join(this.#folder, share), { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { mode: 0o600, flush: true });
    return path;
  }

  pathOf(share: string, name: string): string {
    return join(this.#folder, share, name);
  }

  peer(member: string): Peer {
    const [peer] = this.db.objects<Peer>("SELECT json FROM peers WHERE member = ?", member);
    return (
      peer ?? { queued: 0, confirmed: 0, stored: 0, heldThrough: 0, knows: { list: 0, news: 0 }, correspondents: [] }
    );
  }

  peersOf(share: string): string[] {
    return this.db.rows<[string]>("SELECT member FROM peers WHERE share = ?", share).flat();
  }

  /** `edit` must not lead to another update of this peer, which it would overwrite. */
  updatePeer<T>(share: string, member: string, edit: (peer: Peer) => T): T {
    return this.db.atomically(() => {
      const peer = this.peer(member);
      const result = edit(peer);
      this.db.write("REPLACE INTO peers VALUES (?, ?, ?)", member, share, JSON.stringify(peer));
      return result;
    });
  }

  removePeer(member: string): void {
    this.db.atomically(() => {
      for (const table of ["peers", "outbox", "inbox", "sent", "landed"]) {
        this.db.write(`DELETE FROM ${table} WHERE member = ?`, member);
      }
    });
  }

  /** A member's messages that are held here, and ours that their machine has not confirmed. */
  backlog(member: string): Record<"held" | "waiting", { readonly count: number; readonly since: number }> {
    const { heldThrough, confirmed } = this.peer(member);
    const tally = (from: string, seq: number): { count: number; since: number } => {
      const [[count, since] = [0, 0]] = this.db.rows<[number, number]>(`SELECT count(*), min(at) ${from}`, member, seq);
      return { count, since };
    };
    return {
      held: tally("FROM inbox WHERE member = ? AND seq <= ? AND last", heldThrough),
      waiting: tally("FROM sent WHERE member = ? AND seq > ?", confirmed),
    };
  }

  #clashing({ id, repository }: Pick<Share, "id" | "repository">): Share[] {
    return this.shares().filter((other) => other.id === id || other.repository === repository);
  }
}

function open(path: string): Database {
  try {
    return new Database(path);
  } catch (error) {
    if (!hasCode(error, "SQLITE_NOTADB") && !hasCode(error, "SQLITE_CORRUPT")) throw error;
    const remedy = "Restore it from a backup, or move it away and create or join each share again";
    throw new BridgeError("STORAGE_FAILED", `${path} is damaged, and was left as it is. ${remedy}.`, { cause: error });
  }
}
