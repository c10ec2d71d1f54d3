// Runs for each prompt and tool call, so it loads nothing but Node: it only carries the event to the server.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { meeting } from "./meeting-place.ts";

const patienceMs = 10_000;

async function forward(event: string): Promise<string> {
  const { folder, address, start } = meeting();
  if (JSON.parse(event).hook_event_name === "SessionStart") {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${start}.new`, event);
    renameSync(`${start}.new`, start);
  }
  const options = { socketPath: readFileSync(address, "utf8"), method: "POST", agent: false };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ ...options, signal: AbortSignal.timeout(patienceMs) }, resolve)
      .on("error", reject)
      .end(event);
  });
  return text(response);
}

// With no server, as in a folder that is not trusted, Gemini CLI carries on as if we were not installed.
process.stdout.write(await forward(await text(process.stdin)).catch(() => "{}"));
