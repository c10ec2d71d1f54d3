// Runs for each prompt and tool call, and only carries the event to the server: a line of JSON each way.
// It is built as CommonJS and speaks no HTTP, as loading either would add a third to its time.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { meeting } from "./meeting-place.ts";

const patienceMs = 10_000;

async function forward(): Promise<string> {
  const { address, start } = meeting();
  const event = JSON.parse(readFileSync(0, "utf8"));
  const line = `${JSON.stringify(event)}\n`;
  if (event.hook_event_name === "SessionStart") {
    writeFileSync(`${start}.new`, line);
    renameSync(`${start}.new`, start);
  }
  const socket = connect(readFileSync(address, "utf8")).setEncoding("utf8");
  socket.setTimeout(patienceMs, () => socket.destroy()).write(line);
  return new Promise((resolve, reject) => {
    let answer = "";
    socket.on("error", reject).on("close", reject);
    socket.on("data", (text: string) => {
      answer += text;
      if (answer.endsWith("\n")) resolve(answer);
    });
  });
}

// With no server, as in a folder that is not trusted, Gemini CLI carries on as if we were not installed.
void forward()
  .catch(() => "{}")
  .then((answer) => process.stdout.write(answer));
