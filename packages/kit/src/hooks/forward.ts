// A host starts a process for each hook, so this entry loads nothing else of ours, and speaks no HTTP.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { type Meeting, meetingFile } from "./meeting.ts";

export { type Meeting, meetingFile };

const patienceMs = 10_000;

/** Carries a hook's event to `serveHooks`, and gives its answer as JSON. With no server, that is `{}`. */
export function forwardHook(meeting: Meeting, event: unknown): Promise<string> {
  return new Promise<string>((resolve, reject) => {
    const socket = connect(readFileSync(meetingFile(meeting, "address"), "utf8")).setEncoding("utf8");
    let answer = "";
    socket.setTimeout(patienceMs, () => socket.destroy()).write(`${JSON.stringify(event)}\n`);
    socket.on("error", reject).on("close", reject);
    socket.on("data", (text: string) => {
      answer += text;
      if (answer.endsWith("\n")) resolve(answer);
    });
  }).catch(() => "{}");
}
