import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "@bridge-harness/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";

export const cliFolder = join(import.meta.dirname, "..", "..", "packages", "cli");
export const cli = [process.execPath, join(cliFolder, "dist", "main.js")];

/** A user with nothing set up, for one test. */
export async function newAccount() {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  return { ...box, bridge: (...args) => box.run([...cli, ...args]) };
}

/** Every folder, link and file that is the person's, with its mode and content. */
export function snapshot(box) {
  const entries = (folder) =>
    readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (path === box.bridgeHome) return [];
      if (stats.isDirectory()) return [[path, "folder"], ...entries(path)];
      return [[path, stats.isSymbolicLink() ? readlinkSync(path) : `${stats.mode} ${readFileSync(path, "utf8")}`]];
    });
  return Object.fromEntries([...entries(box.home), ...entries(box.cwd)]);
}

/** Starts an MCP server as a host would from its settings, and sees that it gets what `command` sends. */
export async function deliverThrough(box, server, command) {
  const client = new Client({ name: "test", version: "0" });
  const env = { ...box.env, ...server.env, BRIDGE_AGENT_ID: "bob" };
  await client.connect(new StdioClientTransport({ ...server, env, cwd: box.cwd }));
  box.defer(() => client.close());
  await client.callTool({ name: "whoami", arguments: {} });
  expect(await box.run([...command, "send", "--to", "bob", "still here"])).toMatchObject({ code: 0 });
  expect(JSON.stringify(await client.callTool({ name: "read", arguments: {} }))).toContain("still here");
}
