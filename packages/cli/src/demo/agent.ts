// One of the demo's two processes. A script stands in for the model; the tools and the wake are an adapter's.
import { callTool, connect } from "@bridge-harness/kit";

const name = process.argv[2] === "alice" ? "alice" : "bob";
const peer = name === "alice" ? "bob" : "alice";
const lines = {
  alice: ["I moved the token check to auth/session.ts. Can you review it?", "Good catch. Fixed, with a test."],
  bob: ["One problem: a token that expires this very second still passes.", "The test passes here too. Ship it."],
}[name];

const agent = await connect({ name, host: "scripted", project: "demo" });
const finish = () => agent.close().then(() => process.exit());
process.once("disconnect", finish);

async function speak(): Promise<void> {
  const message = lines.shift();
  if (message === undefined) return void process.send?.("done");
  console.log(`  ${name} → ${peer}: ${message}`);
  const result = await callTool("send", { to: peer, message }, { agent });
  if (result.isError) throw new Error(result.text);
}

agent.wakeWith({
  async deliver(batch) {
    const sentAt = batch.messages[0]?.timestamp ?? Date.now();
    console.log(`    ${name} wakes ${Date.now() - sentAt} ms later`);
    await batch.confirm();
    // Not awaited: the core would take a failed answer for a failed wake, and try the wake again.
    void speak();
  },
});

console.log(`  ${name} joins as process ${process.pid}`);
if (name === "alice") {
  console.log();
  await speak();
} else {
  process.send?.("ready");
}
