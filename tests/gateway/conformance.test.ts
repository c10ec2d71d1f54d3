import { readFileSync } from "node:fs";
import { request } from "node:http";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { provideNode22 } from "../../packages/testing/src/programs.ts";
import { createWorld } from "../core/world.ts";
import { authorization, listen, runGateway } from "./scene.ts";

const suite = fileURLToPath(
  new URL("../node_modules/@modelcontextprotocol/conformance/dist/index.js", import.meta.url),
);
const page = readFileSync(new URL("../../packages/gateway/README.md", import.meta.url), "utf8");
const [applying, excused] = page
  .slice(page.indexOf("## Conformance"), page.indexOf("## Outside"))
  .split("The rest do not apply")
  .map((part) => part.match(/(?<=`)[a-z][a-z\d*-]+(?=`)/g) ?? []);

test("the conformance scenarios that the docs name pass, and the docs give a reason for each of the rest", {
  timeout: 300_000,
}, async () => {
  const { box } = await createWorld();
  const { url } = await runGateway(box);
  // The suite cannot send a token.
  const proxy = await listen(box, (incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
    const onward = request(`${url}${incoming.url}`, options, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.pipe(outgoing);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => onward.destroy());
  });
  const { stdout } = await box.run([
    await provideNode22(),
    suite,
    "server",
    "--url",
    `${proxy.url}/mcp`,
    "--suite",
    "all",
  ]);
  const results = [...stdout.matchAll(/^\S+ ([a-z\d-]+): (\d+) passed, (\d+) failed/gm)];
  const passed = results.filter(([, , passes, failures]) => Number(passes) > 0 && failures === "0");

  expect(applying).toHaveLength(6);
  expect(
    passed.map(([, name]) => name),
    stdout,
  ).toEqual(expect.arrayContaining(applying));
  const isExcused = (name: string) => excused.some((each) => new RegExp(`^${each.replace("*", ".*")}$`).test(name));
  expect(results.map(([, name]) => name).filter((name) => !applying.includes(name) && !isExcused(name))).toEqual([]);
});
