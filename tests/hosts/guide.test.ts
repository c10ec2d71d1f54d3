import {
  callBridge,
  createSandbox,
  hosts,
  openTerminal,
  prepareHost,
  startHost,
  startModel,
} from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { startNats } from "../brokers/servers.ts";
import { gitIn } from "../repositories/git.ts";
import { cli } from "./chain.ts";
import { follow, stepsOf } from "./transcript.ts";

function script(request) {
  const { tools, fresh } = request;
  if (fresh.includes("Review this change")) return "The limit is checked before each retry.\nAPPROVED";
  if (tools.length === 0) return "A title";
  if (fresh.includes("Is this change safe?")) return "Yes. The limit is checked before each retry.";
  if (fresh.includes("Are you there?")) return "Yes, and idle.";
  if (fresh.includes("Ask the reviewer whether"))
    return callBridge(request, "send", { to: "reviewer", message: "Is the retry loop in client.js safe?" });
  if (request.api === "openai-chat" && fresh.includes("Is the retry loop"))
    return "No: it never gives up. Stop after five tries.";
  return "Ready.";
}

/** A home with these hosts set up, and a repository with uncommitted work. */
async function createHome(names = ["codex", "pi"]) {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  const model = await startModel(script);
  box.defer(() => model.close());
  const { git } = gitIn(box);
  git(box.cwd, "init", "-b", "main");
  await box.write(`${box.cwd}/retry.js`, "export const limit = 3;\n");
  await box.write(`${box.home}/.gitconfig`, "[user]\nname = test\nemail = test@example.com\n");
  git(box.cwd, "add", ".");
  git(box.cwd, "commit", "-m", "Start");
  for (const name of names) await prepareHost(box, hosts[name], model);
  await box.addCommand("pi", [...(await hosts.pi.provide()), ...hosts.pi.args]);
  await box.addCommand("bridge-harness", cli);
  expect(await box.run([...cli, "setup", ...names])).toMatchObject({ code: 0 });
  return { box, model, edit: () => box.write(`${box.cwd}/retry.js`, "export const limit = 5;\n") };
}

/** The variables of a shell inside tmux. */
async function insideTmux(box) {
  const terminal = await openTerminal(box, ["sh"]);
  return { TMUX: (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim(), TMUX_PANE: "%0" };
}

test.for(["Get a review from another agent", "Gate CI on an agent"])("the guide: %s", async (job) => {
  const { box, edit } = await createHome();
  await edit();
  const env = job.includes("CI") ? {} : await insideTmux(box);
  for (const step of stepsOf("docs/guide.md", job)) await follow(box, step, env);
});

test("the guide: Run a team in worktrees, and walk away", async () => {
  const { box, model } = await createHome();
  await box.write(`${box.cwd}/Makefile`, "test:\n\tnode retry.js\n");
  await box.addCommand("make", ["sh", "-c", "node retry.js"]);
  const toAdd = [
    { id: "route", title: "Add the /orders route" },
    { id: "page", title: "Show orders on the page", after: ["route"] },
  ];
  model.script = (request) => {
    const { text, fresh, api, tools } = request;
    if (text.includes("You are project-reviewer")) return "APPROVED";
    if (tools.length === 0) return "A title";
    if (text.includes("You are project-lead")) {
      const task = text.includes("goal:") && toAdd.shift();
      return task ? callBridge(request, "task", { action: "add", ...task }) : "Ready.";
    }
    if (/built \w+\.js/.test(fresh)) return callBridge(request, "task", { action: "done", result: "Built." });
    const id = /Task (route|page): /.exec(fresh)?.[1];
    const { shell } = (api === "openai-chat" ? hosts.pi : hosts.codex).controls;
    return id ? shell(`touch ${id}.js && echo built ${id}.js`, request) : "Ready.";
  };
  for (const step of stepsOf("docs/guide.md", "Run a team in worktrees, and walk away")) await follow(box, step);
  expect(gitIn(box).git(box.cwd, "ls-files")).toBe("page.js\nretry.js\nroute.js");
});

test("the guide: Work with a colleague", async () => {
  const [you, guest, relay] = [await createHome(["pi"]), await createHome(["pi"]), await createSandbox()];
  onTestFinished(() => relay.close());
  const { port } = await startNats(relay);
  await you.edit();
  await startHost(guest.box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "reviewer" } });
  let printed = "";
  for (const { who, command, output } of stepsOf("docs/guide.md", "Work with a colleague")) {
    const code = /\S{60,}/.exec(printed)?.[0];
    const typed = command.replace("relay.example", `127.0.0.1:${port}`).replace("CODE", code);
    const shown = output.replaceAll("relay.example", `127.0.0.1:${port}`);
    printed = await follow((who ? guest : you).box, { command: typed, output: shown });
  }
});

test("the README's exchange and first message", async () => {
  const { box } = await createHome(["claude", "pi"]);
  await startHost(box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "reviewer" } });
  const writer = await startHost(box, hosts.claude, { env: { BRIDGE_DISPLAY_NAME: "writer" } });
  const [roster, question] = stepsOf("README.md", "Get started");
  await follow(box, roster);
  await writer.submit("Ask the reviewer whether the retry loop is safe.");
  for (const step of [...stepsOf("README.md", "bridge-harness"), question]) await follow(box, step);
});
