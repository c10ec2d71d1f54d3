// A coordinator finds its workers in a room and keeps each one busy. A worker reserves a file while it has it.
import { connect } from "@bridge-harness/kit";

const project = "example";
const files = { "a.txt": "one two three", "b.txt": "four five", "c.txt": "six", "d.txt": "seven eight nine ten" };

async function startWorker(name) {
  const worker = await connect({ name, project, role: "counts words" });
  await worker.joinRoom("counters");
  worker.listen(async (job) => {
    if (!job.data) return;
    await worker.reserve([job.data.file], { reason: "counting" });
    const words = files[job.data.file].split(" ").length;
    await worker.release();
    await worker.reply(job, `${job.data.file} has ${words}.`, { data: { words } });
  });
  return worker;
}

const workers = await Promise.all(["counter-1", "counter-2"].map(startWorker));
const coordinator = await connect({ name: "coordinator", project });
const available = (await coordinator.whoIsIn("counters")).filter(({ wakeable }) => wakeable);

const queue = Object.keys(files);
let total = 0;
await Promise.all(
  available.map(async ({ name }) => {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const { answer, outcome } = await coordinator.ask(name, `Count the words in ${file}.`, { data: { file } });
      if (!answer) throw new Error(`${name} did not answer: ${outcome}`);
      console.log(`${name}: ${answer.content}`);
      total += answer.data.words;
    }
  }),
);
await coordinator.send("room:counters", `Thank you: ${total} words in all.`, { wake: false });
console.log(`total: ${total}`);

await Promise.all([coordinator, ...workers].map((agent) => agent.close()));
