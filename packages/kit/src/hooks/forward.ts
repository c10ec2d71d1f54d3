// A host starts a process for each hook, so this entry loads nothing else of ours, and speaks no HTTP.
import { readFileSync } from "node:fs";
import { connectLocal } from "@bridge-harness/system/sockets";
import { type Meeting, meetingFile } from "./meeting.ts";

export { type Meeting, meetingFile };

const patienceMs = 10_000;

/** Carries a hook's event to `serveHooks`, and gives its answer as JSON. With no server, that is `{}`. */
export function forwardHook(meeting: Meeting, event: unknown): Promise<string> {
  return exchange(meeting, event).catch(() => "{}");
}

async function exchange(meeting: Meeting, event: unknown): Promise<string> {
  const socket = await connectLocal(readFileSync(meetingFile(meeting, "address"), "utf8"));
  socket.setTimeout(patienceMs, () => socket.destroy()).write(`${JSON.stringify(event)}\n`);
  let answer = "";
  for await (const text of socket.setEncoding("utf8")) {
    answer += text;
    if (answer.endsWith("\n")) return answer;
  }
  return "{}";
}
