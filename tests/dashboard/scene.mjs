import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectPerson } from "@bridge-harness/kit";
import { tasks } from "@bridge-harness/tasks";
import { joinAs } from "./stage.mjs";

/** A small team at work. Its agents are library clients with scripted lines; everything else is the product's doing. */
export async function playScene(box) {
  const member = async (name, host, role, branch, project = "webshop") => {
    const cwd = join(box.root, name, project);
    mkdirSync(cwd, { recursive: true });
    await box.run(["git", "init", "-b", branch, cwd]);
    await box.run(["git", "-C", cwd, "remote", "add", "origin", `https://example.test/${project}.git`]);
    const agent = await joinAs(box, name, { host, role, project, cwd });
    const waker = agent.wakeWith({ midTurn: true, deliver: (batch) => batch.confirm() });
    return Object.assign(agent, { waker, board: agent.feature(tasks) });
  };
  const say = async (agent, to, text, options) => {
    await sleep(100);
    return (await agent.send(to, text, options)).message.id;
  };
  const lead = await member("lead", "claude-code", "plans and merges", "main");
  const backend = await member("backend", "codex", "API", "idempotent-orders");
  const frontend = await member("frontend", "pi", "checkout page", "retry-checkout");
  const reviewer = await member("reviewer", "gemini", "reviews", "main");
  const docs = await member("docs", "opencode", "guides", "main", "handbook");
  const sam = await connectPerson({ env: box.env, cwd: box.cwd, project: "webshop", sendOnly: true });
  box.defer(() => sam.close());

  for (const agent of [lead, backend, frontend]) await agent.joinRoom("checkout");
  await backend.reserve(["src/api/orders/**"], { reason: "idempotency keys" });
  await frontend.reserve(["web/checkout.tsx"], { reason: "retry on timeout", minutes: 15 });

  const { board } = lead;
  await board.add({ title: "Reproduce the double charge", to: "reviewer" });
  await reviewer.board.take();
  await reviewer.board.done({ result: "A timeout makes the page send `POST /orders` twice." });
  await board.add({ title: "Make orders idempotent", to: "backend" });
  await board.add({ title: "Send one key per cart", to: "frontend" });
  await board.add({ title: "Release to staging", after: ["t2", "t3"] });
  for (const agent of [backend, frontend]) await agent.board.take();

  await say(docs, "lead", "Is `POST /orders` changing today? I am about to document it.");
  await say(lead, "docs", "Yes. Wait for backend.");
  await say(sam, "lead", "Customers get charged twice when checkout times out. Find out why and fix it.");
  await say(
    lead,
    "room:checkout",
    "A retry creates a second order.\n\n- **backend**: make `POST /orders` idempotent\n- **frontend**: send one key per cart, and reuse it on retry",
  );
  const question = await say(frontend, "backend", "Header or body for the key?");
  await say(backend, "frontend", "Header: `Idempotency-Key`. A repeat gets the first response.", { replyTo: question });
  const patch = [
    "Please review before I merge:",
    "```ts",
    "const earlier = await orders.findByKey(key);",
    "if (earlier) return reply.code(200).send(earlier);",
    "const order = await orders.insert({ ...cart, key });",
    "```",
  ];
  const review = await say(backend, "reviewer", patch.join("\n"));
  await say(
    reviewer,
    "backend",
    "Two retries can both miss the lookup. Add a **unique index** on `key` and catch the conflict.",
    { replyTo: review, attach: [{ name: "index.diff", content: "-  key text\n+  key text UNIQUE\n" }] },
  );
  backend.waker.status("busy");
  lead.waker.status("busy");
  frontend.waker.status("waiting");
  await say(lead, "frontend", "Backend is nearly done. How far is the retry?", { expectReply: true });
  await say(lead, "user", "The fix needs a migration. May it run on staging today?", { expectReply: true });
}
