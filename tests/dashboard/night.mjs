import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { connectPerson } from "@bridge-harness/kit";
import { enrolWorktree, startWork, worktreeFor } from "@bridge-harness/landing";
import { tasks } from "@bridge-harness/tasks";
import { until } from "@bridge-harness/testing";
import { countRequests } from "@bridge-harness/usage";
import { setBudget } from "@bridge-harness/usage/internal";
import { joinAs } from "./stage.mjs";

const hourMs = 3_600_000;

/** A team's night. Its agents are library clients with made-up work and tokens; the landing and the sums are the product's. */
export async function playNight(box) {
  const { cwd, env } = box;
  const [into, project] = ["team/checkout", "webshop"];
  const git = (...args) => box.run(["git", ...args]);
  await git("init", "-b", "main");
  await git("config", "user.name", "sam");
  await git("config", "user.email", "sam@example.test");
  await git("remote", "add", "origin", `https://example.test/${project}.git`);
  await git("commit", "--allow-empty", "-m", "Start");
  await box.write(join(box.bridgeHome, "settings.json"), { prices: { scripted: { input: 3, output: 15 } } });
  await startWork({ cwd, into, work: { check: "true" } }, env);

  async function member(name, host, role) {
    const { root = cwd } = name === "lead" ? {} : await worktreeFor({ name, cwd, into }, env);
    if (root !== cwd) await enrolWorktree({ root, into }, env);
    const duty = root === cwd ? "lead" : "work";
    const agent = await joinAs(box, name, { host, role, project, cwd: root, team: "checkout", duty });
    return Object.assign(agent, { root, board: agent.feature(tasks) });
  }
  const lead = await member("lead", "claude-code", "plans");
  const backend = await member("backend", "codex", "API");
  const frontend = await member("frontend", "pi", "checkout page");
  const sam = await connectPerson({ env, cwd, project, sendOnly: true });
  box.defer(() => sam.close());
  await setBudget(sam, "team:checkout", { limit: "$20" });

  const spend = (agent, thousands, at = Date.now()) =>
    countRequests(agent, [
      {
        id: randomUUID(),
        at,
        model: "scripted",
        inputTokens: thousands * 1000,
        cachedTokens: 0,
        outputTokens: thousands * 40,
      },
    ]);
  for (const [hour, thousands] of [90, 160, 240, 130, 280, 210, 60, 150].entries()) {
    await spend([lead, backend, frontend][hour % 3], thousands, Date.now() - (8 - hour) * hourMs);
  }
  async function begin(agent, title, thousands) {
    const { id } = await lead.board.add({ title, to: agent.self.name });
    await until(`${id} to be taken`, () => agent.board.take());
    await spend(agent, thousands);
    return id;
  }
  async function land(agent, title, file, lines) {
    const id = await begin(agent, title, lines);
    await writeFile(join(agent.root, file), "export {};\n".repeat(lines));
    await agent.board.done({ result: "Built and tested." });
    await until(`${id} to land`, async () => (await lead.board.get(id)).landed);
  }
  await land(backend, "Make orders idempotent", "orders.ts", 112);
  await land(frontend, "Send one key per cart, and reuse it on retry", "checkout.tsx", 64);
  await land(backend, "Add a unique index on the key", "index.ts", 21);
  await begin(backend, "Refund the double charges", 35);
  await backend.board.fail({ result: "The payment provider's test account refuses refunds." });
  await begin(frontend, "Say when a payment is being retried", 48);
  await frontend.reserve(["checkout.tsx"], { reason: "the retry notice" });
  await lead.read();
  for (const agent of [lead, backend, frontend]) {
    agent.wakeWith({ midTurn: true, deliver: (batch) => batch.confirm() }).status(agent === frontend ? "busy" : "idle");
  }
  await lead.send("user", "The fix needs a migration. May it run on staging today?", { expectReply: true });
}
