import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createSandbox, hosts, startModel, until } from "@bridge-harness/testing";
import cmdShim from "cmd-shim";
import { expect, onTestFinished } from "vitest";

export const main = join(dirname(createRequire(import.meta.url).resolve("@bridge-harness/cli")), "main.js");
export const json = (path) => JSON.parse(readFileSync(path, "utf8"));

/** A Windows user, who has no `HOME`. `bridge(...args)` runs a command that must succeed, and gives its output. */
export async function newAccount() {
  expect(process.platform).toBe("win32");
  const box = await createSandbox();
  onTestFinished(() => box.close());
  delete box.env.HOME;
  const attempt = (...args) => box.run(["node", main, ...args]);
  async function bridge(...args) {
    const { code, stdout, stderr } = await attempt(...args);
    expect(code, `${args.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
    return stdout;
  }
  return { box, attempt, bridge };
}

/** Installs Pi as npm does on Windows, behind `pi.cmd`, and gives its scripted model. */
export async function installPi(box, script) {
  const model = await startModel(script);
  box.defer(() => model.close());
  const [, command] = await hosts.pi.provide();
  const folder = join(command, "..", "..", "@earendil-works", "pi-coding-agent");
  // A shim names its program by a relative path, which cannot lead to another drive.
  const program = join(folder, json(join(folder, "package.json")).bin.pi);
  const source = `#!/usr/bin/env node
// Wine 8 fails a TCP connection that asks for keep-alives.
const net = require("node:net");
const { connect } = net;
net.Socket.prototype.setKeepAlive = function () { return this; };
net.connect = (options, ...rest) => connect({ ...options, keepAlive: false }, ...rest);
import(require("node:url").pathToFileURL(${JSON.stringify(program)}));
`;
  await cmdShim(await box.write(join(box.bin, "node_modules", "pi", "cli.js"), source), join(box.bin, "pi"));
  await hosts.pi.configure(box, model.url);
  return model;
}

/** Starts an MCP server as a host would, and gives a function that calls a tool and resolves with its text. */
export async function startServer(box, argv, env) {
  const server = box.spawn(argv, { env });
  const send = (message) => server.process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const received = () =>
    server.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  let lastId = 0;
  async function request(method, params) {
    const id = ++lastId;
    send({ id, method, params });
    const awaited = () => `the answer to ${method}. The server said: ${server.stderr}`;
    return (await until(awaited, () => received().find((message) => message.id === id))).result;
  }
  const clientInfo = { name: "test", version: "0" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  async function call(name, input = {}) {
    const { content, isError } = await request("tools/call", { name, arguments: input });
    const text = content.map((part) => part.text).join("\n");
    expect(isError, text).toBeFalsy();
    return text;
  }
  return { server, call };
}
