import * as z from "zod/mini";
import type { Key } from "../broker.ts";
import { destination } from "../protocol/envelope.ts";
import type { Destination } from "../protocol/message.ts";
import { Table } from "../protocol/table.ts";

/**
 * One upload of a file. Its chunks are records of their own, which are only ever fetched one by one, so listing these
 * downloads no file.
 */
export interface Upload {
  readonly sha256: string;
  readonly id: string;
  readonly bytes: number;
  readonly chunks: number;
  /** It only moves forward. A `closed` upload may still be read, but no new message relies on it. */
  readonly state: "unfinished" | "whole" | "closed";
  readonly startedAt: number;
}

/** Keeps a file stored. Each message has its own, so nobody's write can shorten the life that another needs. */
export interface Hold {
  readonly sha256: string;
  /** The message's id, if there is a `to`. */
  readonly holder: string;
  readonly to?: Destination;
  readonly expiresAt: number;
}

const text = z.string().check(z.minLength(1), z.maxLength(255));

export const uploads: Table<Upload> = new Table(
  "attachment",
  z.object({
    sha256: text,
    id: text,
    bytes: z.int().check(z.gte(0)),
    chunks: z.int().check(z.gte(0), z.lte(100_000)),
    state: z.enum(["unfinished", "whole", "closed"]),
    startedAt: z.number(),
  }),
);

export const holds: Table<Hold> = new Table(
  "attachment-hold",
  z.object({ sha256: text, holder: text, to: z.optional(destination), expiresAt: z.number() }),
);

export const uploadKey = ({ sha256, id }: Upload): Key => [sha256, id];
export const holdKey = ({ sha256, holder }: Pick<Hold, "sha256" | "holder">): Key => [sha256, holder];
export const chunkKey = ({ id }: Upload, index: number): Key => ["chunk", id, String(index)];

export const isWhole = ({ state }: Upload): boolean => state === "whole";

/** By hash, the upload that is read and kept. Senders that finished in the same instant leave more than one whole. */
export function chosenUploads(all: readonly Upload[]): Map<string, Upload> {
  const whole = all.filter(isWhole).sort((a, b) => (a.id < b.id ? -1 : 1));
  return new Map(whole.map((upload) => [upload.sha256, upload]));
}

/** An upload that is unfinished for this long is removed. Its sender gives up in half the time. */
export const abandonedAfterMs: number = 60 * 60 * 1000;
