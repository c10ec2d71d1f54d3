// The builder whose task has to land. A script stands in for the model; git, the check and the queue are real.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { callTool, connect } from "@bridge-harness/kit";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { bridgeHome, git } from "@bridge-harness/system";
import { tasks } from "@bridge-harness/tasks";

const into = "team/demo";
const cwd = join(bridgeHome(process.env), "shop");
// The person's hooks and signing key have no part in this repository.
const env = { ...process.env, GIT_CONFIG_GLOBAL: join(cwd, "none"), GIT_CONFIG_NOSYSTEM: "1" };
const taxOf = (share: string): string => `export const tax = (cents) => cents / ${share};\n`;
const test = `const { tax } = await import("./tax.mjs");
if (tax(100) !== 20) console.log(\`FAIL tax(100) is \${tax(100)}, not 20\`), process.exit(1);
`;

await mkdir(cwd, { recursive: true });
await writeFile(join(cwd, "test.mjs"), "");
for (const args of ["init", "config user.name demo", "config user.email demo@localhost", "add .", "commit -m Start"]) {
  await git(cwd, args.split(" "), { env });
}
await startWork({ cwd, into, work: { check: `"${process.execPath}" test.mjs` } }, env);
const { root } = await worktreeFor({ name: "erin", cwd, project: "demo", into }, env);
await enrolWorktree({ root, into }, env);

const lead = await connect({ name: "lead", host: "scripted", project: "demo", cwd });
const erin = await connect({ name: "erin", host: "scripted", project: "demo", cwd: root });
const finish = () => Promise.all([lead.close(), erin.close()]).then(() => process.exit());
if (process.connected) process.once("disconnect", finish);
else await finish();

async function build(handover: string): Promise<void> {
  const failure = /^.*?(FAIL tax\(100\) is \d.*)/m.exec(handover)?.[1];
  if (failure) console.log(`  the check fails, so the task goes back to erin with its output: ${failure}`);
  await writeFile(join(root, "test.mjs"), test);
  await writeFile(join(root, "tax.mjs"), taxOf(failure ? "5" : "4"));
  console.log(
    failure ? "  erin mends tax.mjs, and says done again" : '  erin writes tax.mjs, and says done: "All tests pass."',
  );
  const result = await callTool("task", { action: "done", result: "All tests pass." }, { agent: erin });
  if (result.isError) throw new Error(result.text);
}

erin.wakeWith({
  async deliver(batch) {
    await batch.confirm();
    void build(batch.messages.at(-1)?.content ?? "");
  },
});

const board = lead.feature(tasks);
console.log('  lead puts a task on the board: "Add 20% tax"');
const { landed, result } = await board.wait((await board.add({ title: "Add 20% tax", to: "erin" })).id);
if (!landed) throw new Error(`The task did not land: ${result}`);
console.log(
  `  the check passes, and the task lands on ${into}: ${await git(cwd, ["log", "-1", "--oneline", into], { env })}`,
);
process.send?.("landed");
