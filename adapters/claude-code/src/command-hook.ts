// The two hooks that the server cannot serve: SessionStart runs before it is connected, and only a process can rewake.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { doorbell, signalFiles } from "./names.ts";

const [action, signalRoot = ""] = process.argv.slice(2);
const event = await text(process.stdin);

if (action === "ring") {
  console.error(doorbell);
  process.exitCode = 2;
} else {
  // A shell prefix may stand between this and the host.
  const folder = join(signalRoot, `${Number(process.env.CLAUDE_PID) || process.ppid}`);
  const watchPaths = [join(folder, signalFiles.bell), join(folder, signalFiles.notice)];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of watchPaths) writeFileSync(path, "", { flag: "a" });
  writeFileSync(join(folder, signalFiles.session), event);
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", watchPaths } }));
}
