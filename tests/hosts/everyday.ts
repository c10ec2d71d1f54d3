import { join } from "node:path";
import { until } from "@bridge-harness/testing";
import { openBench } from "@bridge-harness/testing/adapter";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

/**
 * What the adapter suite leaves out, on one more launch. `write(path)` is the reply that creates a file, `disable(box)`
 * switches the adapter off as the host's user would, and `more(running)` adds the host's own cases, which come first.
 */
export function describeEveryday(title, subject, { write, disable, before = async (_) => {}, more = (_) => {} }) {
  describe(`${title} in everyday use`, () => {
    const running = {};

    beforeAll(async () => {
      running.bench = await openBench(subject);
      await before(running.bench.box);
      running.agent = await running.bench.launch();
      await running.agent.settled();
    });
    afterAll(() => running.bench?.close());

    more(running);

    test("the model is told when it writes a file that another agent has reserved", async () => {
      const { bench, agent } = running;
      await bench.peer.reserve(["plan.md"], { reason: "rewriting the plan" });
      const writing = bench.on("Write the plan.", () => write(join(bench.box.cwd, "plan.md")));
      await bench.peer.send(`id:${agent.id}`, "Write the plan.");
      await writing;
      await agent.becomes(({ status }) => status === "waiting");
      // Hosts ignore keys in a dialog's first moments.
      await until("the approval", async () => {
        await agent.keys("Enter");
        return (await agent.entry()).status !== "waiting";
      });
      await bench.model.requested("rewriting the plan");
      await agent.settled();
    });

    test("/clear keeps the agent", async () => {
      const { bench, agent } = running;
      await agent.submit("/clear");
      await until("the screen to clear", async () => !(await agent.screen()).includes("Done."));
      // A host may drop the keys that come while it starts the new conversation.
      await expect.poll(() => agent.type("So: ").then(() => agent.screen()), { interval: 1000 }).toContain("So:");
      await agent.submit("Start afresh.");
      await bench.model.requested("Start afresh.");
      await bench.ping(agent, "cleared");
      expect(bench.turns().at(-1).text).not.toContain("Write the plan.");
    });

    test("doctor asks the host: it fails for the account that has the adapter switched off, and not for a second", async () => {
      const { box } = running.bench;
      const { name, title, accountVariables } = subject.adapter;
      const env = { [accountVariables[0]]: join(box.home, "at work") };
      expect(await box.run([...subject.cli, "setup", name], { env })).toMatchObject({ code: 0 });
      await disable(box);

      const rows = JSON.parse((await box.run([...subject.cli, "doctor", "--json"])).stdout);
      const own = rows.filter(({ section }) => section.split(" ")[0] === name);
      expect(own.filter(({ status }) => status !== "ok")).toMatchObject([
        { section: name, status: "failure", message: expect.stringContaining(`${title} does not`) },
      ]);
      expect(own.at(-1)).toMatchObject({ section: expect.stringContaining("at work"), status: "ok" });
    });
  });
}
