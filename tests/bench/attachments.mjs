// One file of 25 MiB on each broker: the memory that it adds, and what it does to mail on the sender's connection.
import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { brokers, inSandbox, median, p50, program, timed } from "./measuring.mjs";
import { peakAdded } from "./peak-memory.mjs";

const bytes = 25 * 1024 ** 2;
const memory = (figure, ours) => ({ figure, unit: "MB", ours, target: "under 60 MB", met: ours < 60 });

async function measureOn({ name, start }, box) {
  const server = await start(box);
  const enter = (id) => connect({ env: box.env, cwd: box.cwd, id });
  const [ann, bob, reader] = [await enter("ann"), await enter("bob"), await enter("reader")];
  box.defer(() => Promise.all([ann.close(), bob.close()]));
  await reader.close();
  const file = join(box.cwd, "file");
  await writeFile(file, randomBytes(bytes));

  const runs = [];
  const inServer = await peakAdded(await server.pid(), async () => {
    for (const args of [[file], []]) {
      const { stdout, stderr } = await box.run(["node", program("attacher"), ...args]);
      if (!stdout) throw new Error(stderr);
      runs.push(JSON.parse(stdout));
    }
  });

  const send = () => ann.send("bob", "x", { wake: false });
  const alone = await p50(100, send);
  const beside = [];
  let storing = true;
  await writeFile(file, randomBytes(bytes));
  const stored = ann.attachments.store([file]).finally(() => {
    storing = false;
  });
  while (storing) beside.push(await timed(send));
  await stored;

  const [sending, fetching] = runs;
  return [
    memory(`Memory added by sending 25 MiB, ${name}`, sending.added),
    memory(`Memory added by fetching it, ${name}`, fetching.added),
    name === "embedded"
      ? memory("Memory added in the embedded broker", inServer)
      : { figure: `Memory added in the server, ${name}`, unit: "MB", ours: inServer },
    { figure: `Sending 25 MiB, ${name}`, unit: "s", ours: sending.seconds },
    { figure: `Fetching it, ${name}`, unit: "s", ours: fetching.seconds },
    {
      figure: `A send while it is stored, against one alone, ${name}`,
      unit: "ms",
      baseline: alone,
      ours: median(beside),
    },
  ];
}

export async function measure() {
  const rows = [];
  for (const broker of brokers) rows.push(...(await inSandbox((box) => measureOn(broker, box))));
  return rows;
}
