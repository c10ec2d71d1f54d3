import { existsSync } from "node:fs";
import { mkdir, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { closePane, isPaneOpen, openPane } from "@bridge-harness/terminal";
import { createSandbox, until } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const awkward = `-a 'b' "c" $(touch ran) \`touch ran\` #(touch ran) #{pane_id} \\n ü\n;`;

const reporter = `
const fs = require("node:fs");
const { REPORT, KEPT, DROPPED } = process.env;
fs.writeFileSync(REPORT + ".part", JSON.stringify({ args: process.argv.slice(1), cwd: process.cwd(), KEPT, DROPPED }));
fs.renameSync(REPORT + ".part", REPORT);
setInterval(() => {}, 1000);
`;

/** What holds in every multiplexer. `start` runs one in the sandbox and returns the environment of a pane in it. */
export function paneCases(start) {
  const context = {};
  beforeAll(async () => {
    context.box = await createSandbox({ env: { DROPPED: "inherited" } });
    context.env = await start(context.box);
  });
  afterAll(() => context.box.close());
  const open = (request) => openPane({ title: "t", cwd: context.box.cwd, ...request }, context.env);

  test("arguments, folder and variables arrive unchanged and run nothing", async () => {
    const { box, env } = context;
    const cwd = join(box.cwd, `${awkward}\n`);
    await mkdir(cwd);
    const args = [awkward, "", ";", "ends in a newline\n"];
    const variables = { REPORT: join(box.root, "report"), KEPT: awkward, DROPPED: undefined };
    const pane = await open({ title: awkward, argv: ["node", "-e", reporter, "--", ...args], cwd, variables });

    await until("the program's report", () => existsSync(variables.REPORT));
    expect(JSON.parse(await readFile(variables.REPORT, "utf8"))).toEqual({ args, cwd, KEPT: awkward });
    expect([...(await readdir(box.cwd)), ...(await readdir(cwd))]).not.toContain("ran");
    await closePane(pane, env);
  });

  test("closing ends that pane's program alone, from any terminal, and may be repeated", async () => {
    const [first, second] = [await open({ argv: ["sleep", "600"] }), await open({ argv: ["sleep", "600"] })];
    await closePane(JSON.parse(JSON.stringify(first)), context.box.env);
    await closePane(first, context.box.env);
    expect([await isPaneOpen(first), await isPaneOpen(second)]).toEqual([false, true]);
  });

  test("a missing program or folder is an error that names it", async () => {
    await expect(open({ argv: ["no-such-host"] })).rejects.toThrow('"no-such-host" was not found');
    await expect(open({ argv: ["true"], cwd: "/no/such" })).rejects.toThrow('cannot enter "/no/such"');
  });

  return context;
}
