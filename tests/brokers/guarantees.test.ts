import { readFile } from "node:fs/promises";
import { connect } from "@bridge-harness/kit";
import { createSandbox } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { brokers } from "./servers.ts";

const page = await readFile(new URL("../../docs/reference/brokers.md", import.meta.url), "utf8");

test.each(brokers)("the table in the docs shows what $name declares", async (row) => {
  const sandbox = await createSandbox();
  onTestFinished(() => sandbox.close());
  await row.start(sandbox);
  const agent = await connect({ env: sandbox.env, cwd: sandbox.cwd });
  sandbox.defer(() => agent.close());

  const { caveats, ...declared } = agent.connection.guarantees;
  const cellOf = (field) => {
    const line = page.split("\n").find((each) => each.startsWith(`| \`${field}\``));
    return line?.split("|")[3 + brokers.indexOf(row)].trim();
  };
  for (const [field, value] of Object.entries(declared)) {
    expect(cellOf(field), field).toBe({ true: "yes", false: "no" }[value] ?? String(value));
  }
  for (const caveat of caveats) expect(page.replace(/\s+/g, " ")).toContain(caveat);
});
