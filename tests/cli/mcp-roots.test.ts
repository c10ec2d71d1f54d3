import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { cli, newAccount } from "../setup/account.ts";

/** An editor that starts the server in `cwd`, and answers for its roots with `uris()`. */
async function editor(box, cwd, uris) {
  const client = new Client({ name: "editor", version: "0" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: uris().map((uri) => ({ uri })) }));
  await client.connect(new StdioClientTransport({ command: cli[0], args: [cli[1], "mcp"], env: box.env, cwd }));
  box.defer(() => client.close());
  return client;
}

test("the agent of an editor that starts the server elsewhere joins the project of the editor's roots", async () => {
  const box = await newAccount();
  const [shop, other] = ["café shop", "other"].map((name) => join(box.root, name));
  for (const folder of [shop, other]) mkdirSync(folder);
  const url = (folder) => pathToFileURL(folder).href;
  const refuse = () => {
    throw new Error("No workspace is open.");
  };
  const cases = [
    ["the first root", box.home, () => [url(shop), url(other)], shop],
    ["a plain path", "/", () => [shop], shop],
    [
      "the first that is a folder here",
      "/",
      () => ["https://example.invalid/x", url(`${shop}-gone`), url(other)],
      other,
    ],
    ["its own folder, which is a root", other, () => [url(shop), url(other)], other],
    ["its own folder, with no roots", other, () => [], other],
    ["its own folder, after an error", other, refuse, other],
  ];
  for (const [what, cwd, uris, expected] of cases) {
    const { content } = await (await editor(box, cwd, uris)).callTool({ name: "whoami" });
    const { agentId } = JSON.parse(content[0].text);
    const roster = JSON.parse((await box.bridge("agents", "--json")).stdout);
    expect(roster.find(({ id }) => id === agentId).cwd, what).toBe(expected);
  }
});

test("the tools that change nothing are marked as read-only, and no other", async () => {
  const box = await newAccount();
  const { tools } = await (await editor(box, box.cwd, () => [])).listTools();
  const marked = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
  expect(marked.sort()).toEqual(["list_agents", "read", "who_is_in", "whoami"]);
});
