import { createHash } from "node:crypto";
import { BridgeError, quote } from "@bridge-harness/system";
import pLimit from "p-limit";
import type { Broker } from "../broker.ts";
import type { Link } from "../connection/link.ts";
import type { Attachment } from "../protocol/attachment.ts";
import { randomId } from "../protocol/ids.ts";
import { abandonedAfterMs, chosenUploads, chunkKey, isWhole, type Upload, uploadKey, uploads } from "./records.ts";
import { closeUpload, deleteUpload, makeRoom } from "./removal.ts";
import type { Source } from "./sources.ts";

/** As base64 it stays under 128 KiB, from where V8 is slower to free a string. */
const largestChunk = 90_000;

/** Moves files to and from the broker. One chunk is under way at a time, so mail waits behind no more than that. */
export class Transfers {
  readonly #link: Link;
  readonly #oneAtATime = pLimit(1);

  constructor(link: Link) {
    this.#link = link;
  }

  async isStored({ sha256, bytes }: Attachment): Promise<boolean> {
    return (await this.#uploadsOf(sha256)).some((upload) => isWhole(upload) && upload.bytes === bytes);
  }

  async upload(source: Source, signal?: AbortSignal): Promise<void> {
    const link = this.#link;
    const { sha256, bytes } = source.attachment;
    // A broker carries values of `messageBytes`, and base64 takes four characters for three bytes.
    const chunkBytes = Math.min(largestChunk, Math.floor(link.limits.messageBytes / 4) * 3);
    const chunks = Math.ceil(bytes / chunkBytes);
    const upload: Upload = {
      sha256,
      id: randomId(16),
      bytes,
      chunks,
      state: "unfinished",
      startedAt: link.clock.latest,
    };
    await link.call((broker) => makeRoom(broker, bytes, link.clock.earliest));
    await link.call((broker) => uploads.put(broker, uploadKey(upload), upload));
    try {
      await this.#putChunks(upload, source, chunkBytes, signal);
    } catch (error) {
      // A server that is out of room may have hung up. The caller needs the first cause, and the sweep removes the rest.
      await Promise.allSettled([link.call((broker) => deleteUpload(broker, upload))]);
      throw error;
    }
    const isSecond = await this.isStored(source.attachment);
    await link.call((broker) =>
      isSecond ? deleteUpload(broker, upload) : uploads.put(broker, uploadKey(upload), { ...upload, state: "whole" }),
    );
  }

  /** A chunk is valid until the next is asked for. The last is given only once the hash of all of them is right. */
  async *download({ name, sha256, bytes }: Attachment): AsyncGenerator<Buffer> {
    const found = (await this.#uploadsOf(sha256)).filter((each) => each.state !== "unfinished" && each.bytes === bytes);
    const upload = chosenUploads(found).get(sha256) ?? found[0];
    if (!upload) {
      const cause = `${quote(name)} is no longer stored: it has expired, or was dropped under the cap on history`;
      throw new BridgeError("ATTACHMENT_GONE", `${cause}. Ask its sender to attach it again.`);
    }
    const hash = createHash("sha256");
    let received = 0;
    let room = Buffer.alloc(0);
    let last: Buffer | undefined;
    for (let index = 0; index < upload.chunks; index++) {
      const text = await this.#inTurn((broker) => broker.records.get(chunkKey(upload, index)));
      if (text === undefined || received > bytes) break;
      if (last) yield last;
      if (room.length < text.length) room = Buffer.alloc(text.length);
      last = room.subarray(0, room.write(text, "base64"));
      received += last.length;
      hash.update(last);
    }
    if (received !== bytes || hash.digest("hex") !== sha256) {
      // Otherwise attaching the file again would store nothing.
      await this.#link.call((broker) => closeUpload(broker, upload));
      const cause = `what the broker has of ${quote(name)} does not match its hash`;
      throw new BridgeError("ATTACHMENT_DAMAGED", `${cause}. Ask its sender to attach it again.`);
    }
    if (last) yield last;
  }

  async #putChunks(upload: Upload, source: Source, chunkBytes: number, signal?: AbortSignal): Promise<void> {
    const name = quote(source.attachment.name);
    const giveUpAt = Date.now() + abandonedAfterMs / 2;
    const hash = createHash("sha256");
    let index = 0;
    for await (const chunk of source.chunks(chunkBytes)) {
      if (signal?.aborted) throw new BridgeError("CANCELLED", `storing ${name} was cancelled. Nothing was sent.`);
      const key = chunkKey(upload, index++);
      hash.update(chunk);
      await this.#inTurn((broker) => broker.records.put(key, chunk.toString("base64"), { bulk: true }));
      if (Date.now() > giveUpAt) {
        throw new BridgeError("ATTACHMENT_FAILED", `${name} was not stored within 30 minutes. Try again.`);
      }
    }
    if (hash.digest("hex") === upload.sha256) return;
    throw new BridgeError(
      "ATTACHMENT_FAILED",
      `${name} changed while it was being stored. Attach it once it is written.`,
    );
  }

  #uploadsOf(sha256: string): Promise<Upload[]> {
    return this.#link.call((broker) => uploads.list(broker, [sha256]));
  }

  #inTurn<T>(work: (broker: Broker) => Promise<T>): Promise<T> {
    return this.#oneAtATime(() => this.#link.call(work));
  }
}
