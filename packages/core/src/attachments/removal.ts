import { BridgeError, size } from "@bridge-harness/system";
import type { Broker } from "../broker.ts";
import { readDeliveries } from "../history/history.ts";
import { defaultLimits } from "../limits.ts";
import {
  abandonedAfterMs,
  chosenUploads,
  chunkKey,
  type Hold,
  holdKey,
  holds,
  type Upload,
  uploadKey,
  uploads,
} from "./records.ts";

/** History makes no room for files, so they get this share of its cap even when it is full. */
const leastShare = 0.25;

/** Chunks are base64. */
const storedBytes = (files: readonly Pick<Upload, "bytes">[]): number =>
  files.reduce((sum, { bytes }) => sum + Math.ceil(bytes / 3) * 4, 0);

/** The record goes last, so that the sweep finishes a removal that was cut short. */
export async function deleteUpload(broker: Broker, upload: Upload): Promise<void> {
  for (let index = 0; index < upload.chunks; index++) {
    await broker.records.put(chunkKey(upload, index), undefined, { bulk: true });
  }
  await uploads.put(broker, uploadKey(upload), undefined);
}

export function closeUpload(broker: Broker, upload: Upload): Promise<void> {
  return uploads.put(broker, uploadKey(upload), { ...upload, state: "closed" });
}

/**
 * A sender writes its hold and then looks for a whole upload. This closes the upload and then looks for holds. So one
 * of the two always sees the other, with no lock.
 */
async function removeUnlessHeld(broker: Broker, upload: Upload, now: number): Promise<void> {
  await closeUpload(broker, upload);
  const isHeld = (await holds.list(broker, [upload.sha256])).some(({ expiresAt }) => expiresAt > now);
  if (!isHeld) await deleteUpload(broker, upload);
}

/** The sweep's part: files that nothing holds, uploads that were abandoned or replaced, and what is past the cap. */
export async function spentAttachments(broker: Broker, now: number): Promise<(() => Promise<void>)[]> {
  const all = await uploads.list(broker);
  if (all.length === 0) return [];
  const held = new Set((await holds.list(broker)).flatMap(({ sha256, expiresAt }) => (expiresAt > now ? sha256 : [])));
  const chosen = chosenUploads(all);
  const chores = all.flatMap((upload) => {
    const { state, sha256, startedAt } = upload;
    if (state === "unfinished") return now - startedAt > abandonedAfterMs ? () => deleteUpload(broker, upload) : [];
    const isSpare = (chosen.get(sha256) ?? upload) !== upload;
    if (isSpare) return () => closeUpload(broker, upload).then(() => deleteUpload(broker, upload));
    return held.has(sha256) ? [] : () => removeUnlessHeld(broker, upload, now);
  });
  return [...chores, async () => void (await shed(broker, await roomForFiles(broker), now))];
}

/** Drops old files, as history drops old messages, until `bytes` more fit. It never drops one of unread mail. */
export async function makeRoom(broker: Broker, bytes: number, now: number): Promise<void> {
  const room = await roomForFiles(broker);
  const left = room - storedBytes([{ bytes }]);
  if (left >= 0 && (await shed(broker, left, now))) return;
  const cause = `attachments may take ${size(room)} of the cap on history (historyBytes)`;
  const taken = left >= 0 ? ", and those of unread mail and of tasks leave too little" : "";
  throw new BridgeError(
    "ATTACHMENTS_FULL",
    `${cause}${taken}. This file needs ${size(storedBytes([{ bytes }]))}. Raise the cap with \`bridge-harness broker retention --bytes\`.`,
  );
}

async function roomForFiles(broker: Broker): Promise<number> {
  const [{ historyBytes } = defaultLimits, logged = 0] = await Promise.all([
    broker.retention?.get(),
    broker.log.size?.(),
  ]);
  return Math.max(historyBytes - logged, historyBytes * leastShare);
}

/** Whether the files take at most `mostBytes` afterwards. If they cannot be made to, nothing is dropped. */
async function shed(broker: Broker, mostBytes: number, now: number): Promise<boolean> {
  const all = await uploads.list(broker);
  let excess = storedBytes(all) - mostBytes;
  if (excess <= 0) return true;
  const live = (await holds.list(broker)).filter(({ expiresAt }) => expiresAt > now);
  const needed = await stillNeeded(broker, live, now);
  const lastExpiry = new Map(
    live.sort((a, b) => a.expiresAt - b.expiresAt).map((hold) => [hold.sha256, hold.expiresAt]),
  );
  const oldestFirst = all
    .filter(({ sha256, state }) => state !== "unfinished" && !needed.has(sha256))
    .sort((a, b) => (lastExpiry.get(a.sha256) ?? 0) - (lastExpiry.get(b.sha256) ?? 0));
  if (storedBytes(oldestFirst) < excess) return false;
  for (const upload of oldestFirst) {
    if (excess <= 0) break;
    for (const hold of live) if (hold.sha256 === upload.sha256) await holds.put(broker, holdKey(hold), undefined);
    await removeUnlessHeld(broker, upload, now);
    excess -= storedBytes([upload]);
  }
  return true;
}

/** The hashes of the files that are held by unread mail, or by something other than mail. */
async function stillNeeded(broker: Broker, live: readonly Hold[], now: number): Promise<Set<string>> {
  const messages = live.flatMap(({ holder, to, expiresAt }) => (to ? { id: holder, to, expiresAt } : []));
  const deliveries = await readDeliveries(broker, messages, now);
  const read = new Set(deliveries.flatMap(({ id, state }) => (state === "stored" ? [] : id)));
  const isForNobody = ({ to }: Hold): boolean => to?.type === "room" && to.recipients === 0;
  return new Set(live.flatMap((hold) => (read.has(hold.holder) || isForNobody(hold) ? [] : hold.sha256)));
}
