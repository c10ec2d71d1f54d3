import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Meeting, meetingFile } from "@bridge-harness/kit/forward-hook";

/** How the hooks and the MCP server of one Gemini CLI, their common parent, find each other. Its folder exists. */
export function meeting(): Meeting {
  const [, , folder] = process.argv;
  if (!folder) throw new TypeError("Gemini CLI starts this program. Run `bridge-harness setup gemini`.");
  return { folder: isWritable(folder) ? folder : temporaryFolder(), hostPid: process.ppid };
}

/** Holds the latest `SessionStart` event, for a server that starts after it. */
export function startFile(): string {
  return meetingFile(meeting(), "start");
}

/** Gemini CLI's sandbox on macOS allows no writes in the bridge's home, whatever its modes say. */
function isWritable(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, "writable"), "");
    return true;
  } catch {
    return false;
  }
}

function temporaryFolder(): string {
  const user = process.getuid?.() ?? 0;
  const folder = join(tmpdir(), `bridge-gemini-of-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Whoever owns it could point the hooks, and so the person's prompts, at a server of theirs.
  if (lstatSync(folder).uid !== user) throw new Error(`${folder} belongs to another user. Set TMPDIR to your own.`);
  return folder;
}
