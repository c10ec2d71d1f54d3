// `flood.mjs sender` sends to `hoarder` as fast as it can; `flood.mjs hoarder` stays online and reads nothing.
// When its input ends, each prints how many messages it has sent, or has now read. `flood.mjs echo` answers all.
import { text } from "node:stream/consumers";
import { connect } from "@bridge-harness/kit";
import { hasCode } from "@bridge-harness/system";

const [id] = process.argv.slice(2);
const agent = await connect({ id });
/** The first messages are large: 80 MB together. */
const large = { count: 200, text: "x".repeat(400_000) };
let ended = false;
let tried = 0;
let count = 0;

async function keepSending(goesOn, data) {
  while (goesOn()) {
    try {
      await agent.send("id:hoarder", `${tried++}`, { data });
      count++;
    } catch (error) {
      if (!hasCode(error, "MAILBOX_FULL")) throw error;
      if (tried % 100 === 0) console.error(error.message);
    }
  }
}

const inParallel = (lanes, ...args) => Promise.all(Array.from({ length: lanes }, () => keepSending(...args)));
const input = text(process.stdin).then(() => {
  ended = true;
});
console.error("ready");
if (id === "sender") {
  await inParallel(4, () => tried < large.count, large.text);
  await inParallel(256, () => !ended);
} else {
  if (id === "echo") agent.listen((message) => agent.reply(message, message.content));
  await input;
  for (let read = -1; read !== 0; count += read) read = (await agent.read()).length;
}
console.log(count);
await agent.close();
