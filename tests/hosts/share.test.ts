import { observe } from "@bridge-harness/kit";
import { callBridge, createSandbox, hosts, prepareHost, startHost, startModel, until } from "@bridge-harness/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startNetwork } from "../network/proxy.ts";
import { withRepeats } from "../repeats.ts";
import { createPerson, filesUnder, legible, listed, relays, shareAmong } from "../share/people.ts";

const attachment = "quarterly-figures.txt";

/** Claude Code in one home and Pi in another, started once. Each relay then gets a share of its own. */
async function setUp() {
  const box = await createSandbox();
  const model = await startModel((request) => {
    const [, step, relay] = (request.tools.length > 0 && /confidential-(\d)-(\w+)/.exec(request.fresh)) || [];
    const message = `confidential-${Number(step) + 1}-${relay}`;
    if (step === "0") {
      return callBridge(request, "send", { to: "reviewer@guest", message, attach: [attachment], expect_reply: false });
    }
    if (step === "1") return callBridge(request, "send", { to: "implementer@host", message, expect_reply: false });
    return "Done.";
  });
  box.defer(() => model.close());
  async function start(name: string, row, adapter: string, agent: string) {
    const person = await createPerson(box, name);
    await prepareHost(person.box, row, model);
    expect(await person.run(["setup", adapter])).toMatchObject({ code: 0 });
    const terminal = await startHost(person.box, row, { env: { BRIDGE_DISPLAY_NAME: agent } });
    const bridge = observe({ env: person.box.env });
    person.box.defer(() => bridge.close());
    return { ...person, terminal, bridge };
  }
  const host = await start("host", hosts.claude, "claude-code", "implementer");
  const guest = await start("guest", hosts.pi, "pi", "reviewer");
  await host.box.write(`${host.box.cwd}/${attachment}`, "unpublished numbers\n");
  return { box, model, host, guest };
}

let stage: Awaited<ReturnType<typeof setUp>>;
beforeAll(async () => {
  stage = await setUp();
});
afterAll(() => stage.box.close());

test.each(withRepeats(relays.slice(0, 1), relays.slice(1)))(
  "Claude Code and Pi, in two homes, hold an exchange that $name cannot read",
  async (row) => {
    const { model, host, guest } = stage;
    const box = await createSandbox();
    stage.box.defer(() => box.close());
    const relay = await row.start(box);
    const network = await startNetwork(box, relay.port);
    await shareAmong([host, guest], `${row.scheme}://127.0.0.1:${network.port}`, row.env);
    const isReady = ({ status, wakeable }) => status === "idle" && wakeable;
    await listed(host.bridge, "reviewer@guest", isReady);
    await listed(guest.bridge, "implementer@host", isReady);

    await host.terminal.submit(`Pass on confidential-0-${row.scheme}.`);
    const heard = (step: number) => (request) =>
      request.tools.length > 0 && request.fresh.includes(`confidential-${step}-${row.scheme}`);
    await model.requested(heard(2));
    const [toPi, toClaude] = [model.requests.find(heard(1)), model.requests.find(heard(2))];
    expect([toPi.api, toClaude.api]).toEqual(["openai-chat", "anthropic"]);
    expect(toPi.fresh).toMatch(/verified_colleague=\W+host/);
    expect(toPi.fresh).toContain(attachment);
    expect(toClaude.fresh).toMatch(/verified_colleague=\W+guest/);

    // Mosquitto writes its store when it stops, and `broker serve` deletes a share's when that ends.
    const stored = [filesUnder(box.root)];
    for (const person of [guest, host]) await person.share(["leave"]);
    await until("both links to end", () => [...host.links(), ...guest.links()].length === 0);
    await relay.kill("SIGTERM");
    const seen = Buffer.concat([network.traffic(), ...stored, filesUnder(box.root)]);
    expect(seen.includes("share-")).toBe(true);
    expect(legible(seen, ["confidential-", "implementer", "reviewer", attachment, "unpublished numbers"])).toEqual([]);
  },
);
