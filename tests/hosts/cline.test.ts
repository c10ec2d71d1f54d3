import { join } from "node:path";
import { adapters } from "@bridge-harness/cline";
import { hosts, until } from "@bridge-harness/testing";
import { describeAdapter, openBench } from "@bridge-harness/testing/adapter";
import { expect, onTestFinished, test } from "vitest";
import { describeEveryday } from "./everyday.ts";
import { subjectOf } from "./subject.ts";

const subject = { ...subjectOf(hosts.cline, adapters), ignoresEnvironment: true };

// Its first launch runs its own session, and the later ones run in the hub.
describeAdapter("Cline", subject);

describeEveryday(
  "Cline",
  { ...subject, start: { args: ["--auto-approve", "false"] } },
  {
    async before(box) {
      const started = await box.run(["cline", "hub", "ensure"], { env: { BRIDGE_AGENT_ID: "another-terminal" } });
      expect(started).toMatchObject({ code: 0 });
    },
    write: (path) => ({ call: { name: "editor", input: { path, new_text: "A plan." } } }),
    disable: (box) =>
      box.write(".cline/data/settings/global-settings.json", {
        disabledPlugins: [join(box.home, ".cline/plugins/bridge-harness.js")],
      }),
    more(running) {
      test("the agent takes no id from the terminal that started the hub, and stays through a change of mode", async () => {
        const { bench, agent } = running;
        expect(agent.id).not.toBe("another-terminal");
        // This comes before any mail: after a queued turn, Cline's own change of mode cancels the next prompt.
        for (const mode of ["Plan", "Act"]) {
          await agent.keys("Tab");
          await agent.shown(`● ${mode}`);
          await agent.submit(`${mode} now.`);
          await bench.model.requested(`${mode} now.`);
          await agent.settled();
        }
        await bench.ping(agent, "changed");
        expect((await bench.peer.agents()).filter(({ host }) => host === "cline")).toHaveLength(1);
      });
    },
  },
);

test("it is still woken after the time for which Cline keeps an idle plugin, at no cost in model calls", async () => {
  const bench = await openBench(subject);
  onTestFinished(() => bench.close());
  const agent = await bench.launch({ env: { CLINE_PLUGIN_IDLE_TIMEOUT_MS: "20000" } });
  await until("it to outlast the limit", async () => (await agent.screen()).split("Still listening").length > 3);
  expect(bench.turns()).toEqual([]);
  await bench.ping(agent, "later");
});
