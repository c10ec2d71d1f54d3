import { setTimeout as sleep } from "node:timers/promises";
import { connectPerson } from "@bridge-harness/kit";
import { joinAs } from "./stage.mjs";

/** A small team at work. Its agents are library clients with scripted lines; everything else is the product's doing. */
export async function playScene(box) {
  const member = async (name, host, role, project = "webshop") => {
    const agent = await joinAs(box, name, { host, role, project, cwd: `/code/${project}` });
    const waker = agent.wakeWith({ midTurn: true, deliver: (batch) => batch.confirm() });
    return Object.assign(agent, { waker });
  };
  const say = async (agent, to, text, replyTo) => {
    await sleep(100);
    return (await agent.send(to, text, { replyTo })).message.id;
  };
  const lead = await member("lead", "claude-code", "plans and merges");
  const backend = await member("backend", "codex", "API");
  const frontend = await member("frontend", "pi", "checkout page");
  const reviewer = await member("reviewer", "gemini", "reviews");
  const docs = await member("docs", "opencode", "guides", "handbook");
  const sam = await connectPerson({ env: box.env, cwd: box.cwd, project: "webshop", sendOnly: true });
  box.defer(() => sam.close());

  for (const agent of [lead, backend, frontend]) await agent.joinRoom("checkout");
  await backend.reserve(["src/api/orders/**"], { reason: "idempotency keys" });
  await frontend.reserve(["web/checkout.tsx"], { reason: "retry on timeout", minutes: 15 });

  await say(docs, "lead", "Is `POST /orders` changing today? I am about to document it.");
  await say(lead, "docs", "Yes. Wait for backend.");
  await say(sam, "lead", "Customers get charged twice when checkout times out. Find out why and fix it.");
  await say(
    lead,
    "room:checkout",
    "A retry creates a second order.\n\n- **backend**: make `POST /orders` idempotent\n- **frontend**: send one key per cart, and reuse it on retry",
  );
  const question = await say(frontend, "backend", "Header or body for the key?");
  await say(backend, "frontend", "Header: `Idempotency-Key`. A repeat gets the first response.", question);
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
    review,
  );
  backend.waker.status("busy");
  lead.waker.status("busy");
  frontend.waker.status("waiting");
  await say(lead, "frontend", "Backend is nearly done. How far is the retry?");
}
