// Runs for each prompt and tool call, and only carries the event to the server.
// It is built as CommonJS, as loading a module would add a third to its time.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { forwardHook } from "@bridge-harness/kit/forward-hook";
import { meeting, startFile } from "./meeting-place.ts";

async function forward(): Promise<string> {
  const event = JSON.parse(readFileSync(0, "utf8"));
  if (event.hook_event_name === "SessionStart") {
    const start = startFile();
    writeFileSync(`${start}.new`, `${JSON.stringify(event)}\n`);
    renameSync(`${start}.new`, start);
  }
  return forwardHook(meeting(), event);
}

// With no server, as in a folder that is not trusted, Gemini CLI carries on as if we were not installed.
void forward()
  .catch(() => "{}")
  .then((answer) => process.stdout.write(answer));
