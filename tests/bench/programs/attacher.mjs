// Sends a file, or fetches the one that it is sent, and prints how long that took and how much memory it added.
import { connect } from "@bridge-harness/kit";
import { peakAdded } from "../peak-memory.mjs";

const [file] = process.argv.slice(2);
const agent = await connect({ id: file ? "sender" : "reader" });
const [message] = file ? [] : await agent.read();
const start = performance.now();
const added = await peakAdded(process.pid, () =>
  file ? agent.send("reader", "", { attach: [file] }) : agent.attachments.path(message.attachments[0]),
);
console.log(JSON.stringify({ added, seconds: (performance.now() - start) / 1000 }));
await agent.close();
