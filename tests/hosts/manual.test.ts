import { existsSync } from "node:fs";
import {
  callBridge,
  createSandbox,
  hold,
  hosts,
  openTerminal,
  prepareHost,
  startHost,
  startModel,
  until,
} from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { freePort, startNats } from "../brokers/servers.ts";
import { makeCertificate } from "../network/certificates.ts";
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
  if (names.length > 0) expect(await box.run([...cli, "setup", ...names])).toMatchObject({ code: 0 });
  return { box, model, edit: () => box.write(`${box.cwd}/retry.js`, "export const limit = 5;\n") };
}

/** The variables of a shell inside tmux. */
async function insideTmux(box) {
  const terminal = await openTerminal(box, ["sh"]);
  return { TMUX: (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim(), TMUX_PANE: "%0" };
}

test("the manual: Run in CI", async () => {
  const { box, edit } = await createHome();
  await edit();
  for (const step of stepsOf("docs/ci.md")) await follow(box, step);
});

test("the README's team", async () => {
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
    if (/built \w+\.js|Successfully wrote/.test(fresh))
      return callBridge(request, "task", { action: "done", result: "Built." });
    const id = /Task (route|page): /.exec(fresh)?.[1];
    if (!id) return "Ready.";
    if (api === "openai-chat") return { call: { name: "write", input: { path: `${id}.js`, content: "" } } };
    return hosts.codex.controls.shell(`touch ${id}.js && echo built ${id}.js`, request);
  };
  for (const step of stepsOf("README.md")) await follow(box, step);
  expect(gitIn(box).git(box.cwd, "ls-files")).toBe("page.js\nretry.js\nroute.js");
});

test("the manual: Work with a colleague", async () => {
  const [you, guest, relay] = [await createHome(["pi"]), await createHome(["pi"]), await createSandbox()];
  onTestFinished(() => relay.close());
  const { port } = await startNats(relay);
  await you.edit();
  await startHost(guest.box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "reviewer" } });
  let printed = "";
  for (const { who, command, output } of stepsOf("docs/sharing.md")) {
    const code = /\S{60,}/.exec(printed)?.[0];
    const typed = command.replace("relay.example", `127.0.0.1:${port}`).replace("CODE", code);
    const shown = output.replaceAll("relay.example", `127.0.0.1:${port}`);
    printed = await follow((who ? guest : you).box, { command: typed, output: shown });
  }
});

test("the manual: A first message", async () => {
  const { box, edit } = await createHome(["claude", "codex", "pi"]);
  await edit();
  await startHost(box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "reviewer" } });
  const writer = await startHost(box, hosts.claude, { env: { BRIDGE_DISPLAY_NAME: "writer" } });
  const env = await insideTmux(box);
  for (const step of stepsOf("docs/first-message.md")) {
    if (step.command.includes(" log ")) await writer.submit("Ask the reviewer whether the retry loop is safe.");
    await follow(box, step, env);
  }
});

test("the manual: Walk away", async () => {
  const { box, model } = await createHome([]);
  const call = { name: "run_command", input: { command: "touch deployed.txt" } };
  model.script = ({ fresh }) => (fresh.includes("Deploy") ? { call } : fresh.includes("succeeded") ? hold() : "Done.");
  Object.assign(box.env, { ANTHROPIC_API_KEY: "made-up-key", ANTHROPIC_BASE_URL: model.url });
  await box.write(`${box.bridgeHome}/settings.json`, { notify: { command: "cat" } });
  const run = async (...args) => (await box.run([...cli, ...args])).stdout;
  await run("worker", "add", "builder", "--host", "model", "--permissions", "edit", "--ask");
  await run("send", "--to", "builder", "Deploy it.");
  const { id } = await until("a dialog", async () => JSON.parse(await run("status", "--json")).needs[0]);
  for (const step of stepsOf("docs/walking-away.md")) {
    if (step.command.includes(" peek ")) await model.requested("succeeded");
    await follow(box, { ...step, command: step.command.replace("NEED", id) });
  }
  expect(existsSync(`${box.cwd}/deployed.txt`)).toBe(true);
});

test("the manual: Use several machines", async () => {
  const [server, laptop] = [await createHome([]), await createHome([])];
  const { cert, key } = await makeCertificate(server.box, "server");
  const address = `127.0.0.1:${await freePort()}`;
  const here = (text: string) => text.replace(/(0\.0\.0\.0|server\.example):7878/, address);
  const env = { BRIDGE_TOKEN: "made-up-token-for-two-machines", BRIDGE_TLS_CA: cert };
  const [serve, ...steps] = stepsOf("docs/machines.md");
  const line = here(serve.command).replace("cert.pem", cert).replace("key.pem", key);
  await server.box.spawn(["sh", "-c", `exec ${line}`], { env }).printed(serve.output.split("…")[0]);
  for (const [index, { command, output }] of steps.entries()) {
    await follow(laptop.box, { command: here(command), output: here(output) }, index === 0 ? env : {});
  }
});
