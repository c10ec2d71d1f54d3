import { setTimeout as sleep } from "node:timers/promises";
import { BridgeError, type Records } from "@bridge-harness/core";
import { KeyedQueue } from "@bridge-harness/system";
import { Cells } from "./cells.ts";
import type { Connection } from "./connection.ts";
import { follow } from "./feed.ts";
import { requestAll } from "./in-flight.ts";
import { deleteMessage, type Stream, subjectCounts } from "./streams.ts";

/** A deletion is an empty value at first, so that watchers see it and late writes fail on it. */
const keepDeletionsMs = 24 * 60 * 60 * 1000;

export function createRecords(
  connection: Connection,
  stream: Stream,
  time: () => Promise<number | undefined>,
): Records {
  const cells = new Cells(connection, stream);
  const queue = new KeyedQueue();

  /** Compares and swaps, so that a write which an ended connection left on its way cannot undo a later one. */
  async function write(subject: string, value: string): Promise<void> {
    for (let attempt = 0; !(await cells.swap(subject, (await cells.read(subject)).revision, value)); attempt++) {
      await sleep(Math.random() * 10 * attempt);
    }
  }

  /** Half of a stream with a size is kept for identities, rooms and requests. */
  async function checkRoom(value: string): Promise<void> {
    const { config, state } = await connection.manager.streams.info(stream.name);
    if (config.max_bytes <= 0 || state.bytes + Buffer.byteLength(value) <= config.max_bytes / 2) return;
    const cause = `the stream ${stream.name} is half full, and has no room for an attachment, or to keep a long message for offline agents`;
    const remedy = "Send less, `bridge-harness forget` those that have ended, or raise the stream's max_bytes";
    throw new BridgeError("MESSAGE_TOO_LARGE", `${cause}. ${remedy}.`);
  }

  /** Nobody lists a bulk value, so an empty one in its place would stay for ever. */
  async function erase(subject: string): Promise<void> {
    const { revision } = await cells.read(subject);
    if (revision > 0) await deleteMessage(connection, stream, revision);
  }

  async function readOrSweep(subject: string): Promise<string> {
    const { value, revision, writtenAt } = await cells.read(subject);
    const spent = !value && writtenAt && ((await time()) ?? 0) - writtenAt.getTime() > keepDeletionsMs;
    if (spent) await deleteMessage(connection, stream, revision);
    return value;
  }

  return {
    put(key, value = "", { bulk } = {}) {
      const subject = stream.subject(key);
      return queue.run([subject], () =>
        connection.call(async () => {
          if (bulk && !value) return erase(subject);
          if (bulk) await checkRoom(value);
          await write(subject, value);
        }),
      );
    },
    swap(key, expected = "", value = "") {
      const subject = stream.subject(key);
      return queue.run([subject], () =>
        connection.call(async () => {
          const cell = await cells.read(subject);
          return cell.value === expected && (await cells.swap(subject, cell.revision, value)) !== undefined;
        }),
      );
    },
    get: (key) => connection.call(async () => (await cells.read(stream.subject(key))).value || undefined),
    list: (prefix) =>
      connection.call(async () => {
        const subjects = Object.keys(await subjectCounts(connection, stream, stream.below(prefix)));
        return (await requestAll(subjects, readOrSweep)).filter(Boolean);
      }),
    watch: (prefix, onChange) => follow(connection, stream, stream.below(prefix), () => onChange()),
  };
}
