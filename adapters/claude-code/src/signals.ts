import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@bridge-harness/core";
import { hasCode } from "@bridge-harness/system";
import * as z from "zod/mini";
import { onFileChange, readJson } from "./json-file.ts";
import { signalFiles } from "./names.ts";

const SessionStart = z.object({ session_id: z.string(), source: z.string(), transcript_path: z.optional(z.string()) });

/** Claude Code begins to watch the files a moment after the SessionStart hook names them, and gives no sign. */
const watchDelayMs = 1000;

/** The server's end of the files that it shares with the command hook. Writing one fires a FileChanged hook. */
export class Signals {
  /** Resolves once the SessionStart hook has shown that the host watches the files. It may never. */
  readonly watched: Promise<void>;
  readonly #folder: string;

  constructor(root: string, pid: number) {
    this.#folder = join(root, `${pid}`);
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // A folder lasts as long as its host, which may restart this server.
      for (const name of readdirSync(root)) {
        if (hasEnded(Number(name))) rmSync(join(root, name), { recursive: true, force: true });
      }
    } catch (error) {
      // The tools and the inbox work without these files.
      console.error(`bridge-harness: ${messageOf(error)}`);
    }
    this.watched = new Promise<void>((resolve) => {
      if (existsSync(join(this.#folder, signalFiles.session))) resolve();
      else this.onSessionStart(() => resolve());
    }).then(() => sleep(watchDelayMs, undefined, { ref: false }));
  }

  /** Whether the host opened an earlier conversation. */
  get resumed(): boolean {
    return readJson(join(this.#folder, signalFiles.session), SessionStart)?.source === "resume";
  }

  /** The file of the open conversation. */
  get transcript(): string | undefined {
    return readJson(join(this.#folder, signalFiles.session), SessionStart)?.transcript_path;
  }

  onSessionStart(listener: (id: string, source: string) => void): void {
    const path = join(this.#folder, signalFiles.session);
    onFileChange(path, () => {
      const event = readJson(path, SessionStart);
      if (event) listener(event.session_id, event.source);
    });
  }

  /** Calls `listener` once for each `/clear` and each compaction. One write can be reported several times. */
  onContextLost(listener: () => void): void {
    let seenAt: number | undefined;
    this.onSessionStart((_, source) => {
      const writtenAt = statSync(join(this.#folder, signalFiles.session), { throwIfNoEntry: false })?.mtimeMs;
      if (writtenAt !== seenAt && (source === "clear" || source === "compact")) listener();
      seenAt = writtenAt;
    });
  }

  async raise(signal: "bell" | "notice"): Promise<void> {
    await this.watched;
    writeFileSync(join(this.#folder, signalFiles[signal]), `${Date.now()}\n`);
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}
