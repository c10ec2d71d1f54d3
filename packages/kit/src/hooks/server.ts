import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import { listenLocal } from "@bridge-harness/system/sockets";
import split from "split2";
import { type Meeting, meetingFile } from "./meeting.ts";

/**
 * Answers one host's command hooks, which call `forwardHook`, on a socket that only this user can open. `handle` gets
 * the event as JSON, and a signal that aborts if the hook ends unanswered. Resolves to the function that stops.
 */
export async function serveHooks(
  meeting: Meeting,
  handle: (event: string, gone: AbortSignal) => Promise<object>,
): Promise<() => Promise<void>> {
  const server = createServer((hook) => {
    const gone = new AbortController();
    for (const event of ["error", "close"]) hook.on(event, () => gone.abort());
    hook.pipe(split()).once("data", async (line: string) => {
      try {
        hook.end(`${JSON.stringify(await handle(line, gone.signal))}\n`);
      } catch (error) {
        console.error(`bridge-harness: ${messageOf(error)}`);
        hook.end("{}\n");
      }
    });
  });
  const listener = await listenLocal(server);
  await mkdir(meeting.folder, { recursive: true, mode: 0o700 });
  await writeFile(meetingFile(meeting, "address"), listener.address, { mode: 0o600 });
  for (const file of await readdir(meeting.folder)) {
    if (hasEnded(Number.parseInt(file, 10))) await rm(join(meeting.folder, file), { force: true });
  }
  return async () => listener.close();
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}
