import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode, messageOf } from "@bridge-harness/core";
import split from "split2";
import { type HookAnswer, type HookEvent, parseHookEvent } from "./hook-events.ts";
import { meeting } from "./meeting-place.ts";

/** `gone` is aborted if the hook ends without its answer. */
export type HookHandler = (event: HookEvent, gone: AbortSignal) => Promise<HookAnswer>;

/** Answers this Gemini CLI's hooks on a socket that only this user can open. Resolves to the function that stops. */
export async function serveHooks(handle: HookHandler): Promise<() => Promise<void>> {
  const { folder, address } = meeting();
  // The bridge's home may be too long a path for a socket.
  const socketFolder = await mkdtemp(join(tmpdir(), "bridge-gemini-"));
  const socket = join(socketFolder, "socket");
  const server = createServer((hook) => {
    const gone = new AbortController();
    for (const event of ["error", "close"]) hook.on(event, () => gone.abort());
    hook.pipe(split()).once("data", async (line: string) => {
      try {
        hook.end(`${JSON.stringify(await handle(parseHookEvent(line), gone.signal))}\n`);
      } catch (error) {
        console.error(`bridge-harness: ${messageOf(error)}`);
        hook.end("{}\n");
      }
    });
  });
  await once(server.listen(socket), "listening");
  await writeFile(address, socket);
  for (const file of await readdir(folder)) {
    if (hasEnded(Number.parseInt(file, 10))) await rm(join(folder, file), { force: true });
  }
  return async () => {
    server.close();
    await rm(socketFolder, { recursive: true, force: true });
  };
}

/** The `SessionStart` that came before this server did. An old one may be from an earlier process with our parent's pid. */
export async function missedStart(): Promise<{ event: HookEvent; ageMs: number } | undefined> {
  const { start } = meeting();
  try {
    return { event: parseHookEvent(await readFile(start, "utf8")), ageMs: Date.now() - (await stat(start)).mtimeMs };
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}
