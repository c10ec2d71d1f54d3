// One of the three processes that show the task board. A script stands in for the model, as in agent.ts.
import { callTool, connect } from "@bridge-harness/kit";

const [, , name = "lead"] = process.argv;
const agent = await connect({ name, host: "scripted", project: "demo", duty: "work", limits: { taskGraceSeconds: 1 } });
const finish = () => agent.close().then(() => process.exit());
if (process.connected) process.once("disconnect", finish);
else await finish();

async function task(input: object): Promise<void> {
  const result = await callTool("task", input, { agent });
  if (result.isError) throw new Error(result.text);
}

agent.wakeWith({
  async deliver(batch) {
    const lines = batch.messages.at(-1)?.content.split(/\n+/) ?? [];
    const begun = lines.find((line) => line.startsWith("It was begun"));
    await batch.confirm();
    if (name === "lead") console.log(`  lead is woken with the result. ${lines.join(" ")}`);
    else console.log(`  ${name} is handed the task${begun ? `, with a note. ${begun.split(". ")[0]}.` : ""}`);
    if (name === "dave") void task({ action: "done", result: "Added, with a test." });
    else process.send?.("woken");
  },
});

if (name === "lead") {
  await task({ action: "add", title: "Add retries to the client" });
  console.log('  lead puts a task on the board: "Add retries to the client"');
  process.send?.("ready");
}
