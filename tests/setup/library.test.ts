import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  addInstructions,
  addMcpServer,
  detectHosts,
  findHost,
  placeOf,
  removeInstructions,
  removeMcpServer,
} from "@bridge-harness/cli";
import { expect, test } from "vitest";
import { builtInAdapters } from "../../packages/cli/src/hosts.ts";
import { newAccount, snapshot } from "./account.ts";

const server = { command: "weather-server", args: ["--units", "metric"], env: { CITY: "Oslo" } };

test.each((await builtInAdapters()).map((adapter) => [adapter.name, adapter]))(
  "%s takes any server and block wherever it has a file for them, and gives them back",
  async (_, host) => {
    const box = await newAccount();
    for (const place of [placeOf({ env: box.env }), placeOf({ env: box.env, project: box.cwd })]) {
      const { mcp, instructions } = host.files(place);
      const steps = [
        [mcp, addMcpServer, removeMcpServer, server, "weather-server"],
        [instructions, addInstructions, removeInstructions, "Ask the weather first.", "\nAsk the weather first.\n"],
      ];
      for (const [supported, add, remove, value, expected] of steps) {
        if (!supported) {
          await expect(add(host, place, "weather", value)).rejects.toThrow(/NOT_SUPPORTED/);
          continue;
        }
        const [{ path }] = await add(host, place, "weather", value);
        expect(readFileSync(path, "utf8")).toContain(expected);
        await remove(host, place, "weather");
        expect(snapshot(box)).toEqual({});
      }
    }
  },
);

const http = { url: "http://127.0.0.1:7879/mcp", headers: { Authorization: "Bearer made-up" } };

test.each([
  ["claude-code", { mcpServers: { team: { type: "http", ...http } } }],
  ["gemini", { mcpServers: { team: { type: "http", ...http } } }],
  ["pi", { mcpServers: { team: { type: "http", ...http } } }],
  ["opencode", { mcp: { team: { type: "remote", ...http } } }],
  ["cursor", { mcpServers: { team: http } }],
  ["cline", { mcpServers: { team: { type: "streamableHttp", ...http } } }],
  ["copilot", { mcpServers: { team: { type: "http", ...http, tools: ["*"] } } }],
  ["qwen", { mcpServers: { team: { httpUrl: http.url, headers: http.headers } } }],
  ["codex", /url = "http:.*http_headers.*Authorization = "Bearer made-up"/s],
])("%s gets an HTTP server in its own format, in place of a stdio one", async (name, expected) => {
  const box = await newAccount();
  const [host, place] = [await findHost(name, box.env), placeOf({ env: box.env })];
  await addMcpServer(host, place, "team", server);
  const [{ path }] = await addMcpServer(host, place, "team", http);
  const text = readFileSync(path, "utf8");
  if (expected instanceof RegExp) expect(text).toMatch(expected);
  else expect(JSON.parse(text)).toEqual(expected);
  expect(text).not.toContain(server.command);
  await expect(addMcpServer(host, place, "team", { url: "localhost:7879" })).rejects.toThrow(/INVALID_INPUT/);
  await removeMcpServer(host, place, "team");
  expect(snapshot(box)).toEqual({});
});

test("OpenHarness keeps its servers in an array, and one that was written by hand can be removed by name", async () => {
  const box = await newAccount();
  const [host, place] = [await findHost("OpenHarness", box.env), placeOf({ env: box.env })];
  const path = await box.write(".openharness/mcp.json", { servers: [{ name: "old", command: "old" }] });
  await addMcpServer(host, place, "weather", server);
  await removeMcpServer(host, place, "old");
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({
    servers: [{ name: "weather", transport: "stdio", ...server }],
  });
});

test("a workspace's hosts are those that it has settings for", async () => {
  const box = await newAccount();
  await box.write(".openharness/mcp.json", {});
  await box.write(join(box.cwd, "AGENTS.md"), "# Rules\n");
  await box.write(join(box.cwd, ".cursor", "rules", "a.mdc"), "");
  const names = async (project?) => (await detectHosts(placeOf({ env: box.env, project }))).map((host) => host.name);
  expect(await names(box.cwd)).toEqual(["cursor"]);
  expect(await names()).toEqual(["openharness"]);
});
