import { Readable } from "node:stream";
import { BridgeError } from "@bridge-harness/system";
import type { Link } from "../connection/link.ts";
import type { DenyRule } from "../guards/deny-rules.ts";
import { projectRoot, realPath } from "../identity/project.ts";
import { type Attachment, attachmentSchema } from "../protocol/attachment.ts";
import { randomId } from "../protocol/ids.ts";
import type { Destination } from "../protocol/message.ts";
import { Signal } from "../signal.ts";
import { diffOfWork } from "./git.ts";
import { localCopy, sweepLocalCopies } from "./local-copies.ts";
import { holdKey, holds } from "./records.ts";
import { type Attachable, checkCount, distinctName, fromContent, type Source, sourceOf } from "./sources.ts";
import { Transfers } from "./transfer.ts";

export interface StoreOptions {
  /** How long the files are kept at least, in milliseconds since 1970. Default: for an hour. */
  readonly expiresAt?: number;
  /** What keeps them, such as `task-ID`. Storing them again for one holder replaces its `expiresAt`. */
  readonly holder?: string;
  readonly signal?: AbortSignal;
  /** The holder is a message to this destination, so the cap on history applies once it has been read. */
  readonly to?: Destination;
}

export interface AttachmentOptions {
  /** Where `attachments.path` keeps its copies. `connect` and `observe` give `attachments` in the bridge's home. */
  readonly attachmentFolder?: string;
  /** The files that the host keeps from its model, which `attachments.vet` refuses. It is given the agent's folder each time. */
  readonly denyRules?: (cwd: string) => readonly DenyRule[] | Promise<readonly DenyRule[]>;
}

const defaultLifeMs = 60 * 60 * 1000;

/** The files on a bridge. Each is stored once, for as long as a message or another holder needs it. */
export class Attachments {
  /** Fires with what the sender should know of a `git:diff`: which files it holds, and which it does not. */
  readonly diffMade: Signal<[string]> = new Signal();
  readonly #link: Link;
  readonly #transfers: Transfers;
  readonly #folder: string | undefined;
  readonly #denyRules: AttachmentOptions["denyRules"];
  readonly #cwd: () => string;

  constructor(link: Link, { attachmentFolder, denyRules }: AttachmentOptions, cwd: () => string) {
    this.#link = link;
    this.#transfers = new Transfers(link);
    this.#folder = attachmentFolder;
    this.#denyRules = denyRules;
    this.#cwd = cwd;
  }

  /** Stores all of the files or none, and gives them distinct names. One that is already stored is only kept longer. */
  async store(files: readonly Attachable[], options: StoreOptions = {}): Promise<Attachment[]> {
    const link = this.#link;
    const { holder = randomId(), to, signal } = options;
    checkCount(files);
    const sources: (Source | Attachment)[] = [];
    for (const file of files) sources.push(await sourceOf(await this.#withDiff(file, []), this.#cwd()));
    const stored: Attachment[] = [];
    const added: Attachment[] = [];
    try {
      for (const source of sources) {
        const attachment = "chunks" in source ? source.attachment : source;
        const { expiresAt = link.clock.latest + defaultLifeMs } = options;
        const hold = { sha256: attachment.sha256, holder, to, expiresAt: Math.min(expiresAt, Number.MAX_SAFE_INTEGER) };
        if (!(await link.call((broker) => holds.find(broker, holdKey(hold))))) added.push(attachment);
        await link.call((broker) => holds.put(broker, holdKey(hold), hold));
        if (!(await this.#transfers.isStored(attachment))) {
          // A closed upload can still be read, and is stored afresh. Reading one that is gone says so.
          const bytes = "chunks" in source ? source : await fromContent(source.name, this.open(source));
          await this.#transfers.upload(bytes, signal);
        }
        const taken = stored.map(({ name }) => name);
        stored.push({ ...attachment, name: distinctName(attachment.name, taken) });
      }
      return stored;
    } catch (error) {
      if (link.broker) await Promise.allSettled([this.release(added, holder)]);
      throw error;
    }
  }

  /** Ends a holder's need of these files. The sweep removes those that nothing else holds. */
  async release(attachments: readonly Attachment[], holder: string): Promise<void> {
    await this.#link.call((broker) =>
      Promise.all(attachments.map(({ sha256 }) => holds.put(broker, holdKey({ sha256, holder }), undefined))),
    );
  }

  /** Its bytes. The stream fails with `ATTACHMENT_GONE`, or before its end with `ATTACHMENT_DAMAGED`. */
  open(attachment: Attachment): Readable {
    return Readable.from(copies(this.#transfers.download(checked(attachment))), { objectMode: false });
  }

  /** The path of a checked copy on this machine. It stays for a week after it was last asked for. */
  async path(attachment: Attachment): Promise<string> {
    if (!this.#folder) throw new BridgeError("INVALID_INPUT", "this client has no attachmentFolder. Give it one.");
    return localCopy(this.#folder, checked(attachment), () => this.#transfers.download(attachment));
  }

  /**
   * Makes the paths that a model gave fit to attach. Rejects with `NOT_ALLOWED` unless each, with its links resolved,
   * is inside the project that holds `folder`, neither ignored by git nor denied by the host, and no new secret.
   */
  async vet(paths: readonly string[] = [], folder: string = this.#cwd()): Promise<Attachable[]> {
    const given = paths.filter((path) => path.trim() !== "");
    checkCount(given);
    const files: Attachable[] = [];
    const { vetted } = await import("./guard.ts");
    const rules = await this.denyRules(folder);
    const received = this.#folder && realPath(this.#folder);
    const place = { cwd: this.#cwd(), root: projectRoot(folder), received, rules };
    for (const path of given) files.push(await this.#withDiff(await vetted(path, place), rules));
    return files;
  }

  /** The rules that `vet` applies. */
  async denyRules(folder: string = this.#cwd()): Promise<readonly DenyRule[]> {
    return (await this.#denyRules?.(folder)) ?? [];
  }

  async #withDiff(file: Attachable, rules: readonly DenyRule[]): Promise<Attachable> {
    if (file !== diffOfWork) return file;
    const { uncommittedDiff } = await import("./diff.ts");
    const { summary, ...diff } = await uncommittedDiff(this.#cwd(), rules);
    this.diffMade.emit(summary);
    return diff;
  }

  /** Removes this machine's old copies. */
  async sweep(): Promise<void> {
    if (this.#folder) await sweepLocalCopies(this.#folder);
  }
}

async function* copies(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

/** The hash becomes a key and a folder's name. */
function checked(attachment: Attachment): Attachment {
  const parsed = attachmentSchema.safeParse(attachment).data;
  if (parsed) return parsed;
  throw new BridgeError("INVALID_INPUT", "an attachment is { name, bytes, sha256 }, as in a message's attachments.");
}
