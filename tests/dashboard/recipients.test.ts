import { fileURLToPath } from "node:url";
import { hosts, prepareHost, startHost, startModel } from "@bridge-harness/testing";
import { expect, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost } from "../core/turns.ts";
import { contents } from "../core/world.ts";
import { joinAs, serveDashboard } from "./stage.mjs";
import { shows, stage, useBrowser, useDashboard } from "./visit.ts";

const visit = useBrowser();
const shared = useDashboard();
const { join } = shared;
const open = (address = "") => visit(`${shared.url}#${address}`);
const next = async (agent) => contents(await agent.read({ waitMs: 60_000 }));
const piCommand = fileURLToPath(new URL("../../adapters/pi/dist/bin.js", import.meta.url));

test("the line after an answer goes to the same agent, though the thread began in a room", async () => {
  const [lead, ann] = [await join("lead", { project: "one" }), await join("ann", { project: "one" })];
  const { message: first } = await lead.send("*", "Who can migrate?");
  await ann.read();
  await ann.send("user", "Which password?", { replyTo: first.id, expectReply: true });
  const { page, button, write, composer } = await open();
  await button("Answer ann").click();
  for (const line of ["The usual", "And be careful"]) {
    await shows(page.locator(".answering b"), /^To ann$/);
    await write(line);
    expect(await next(ann)).toEqual([line]);
    await expect.poll(() => composer.inputValue()).toBe("");
  }
  expect(await lead.read()).toEqual([]);
});

test("an empty draft goes back to the view's own recipient", async () => {
  const [bob, cat] = [await join("bob", { project: "two" }), await join("cat", { project: "two" })];
  await bob.send("*", "Hello all");
  await cat.read();
  const { page, message, button, composer, write, member, heading } = await open("agent=bob");
  const isFor = (name) => shows(page.locator(".answering b"), new RegExp(`^To ${name}$`));
  await message("Hello all").getByRole("button", { name: "Reply" }).click();
  await composer.fill("Half a thought");
  await button("Cancel").click();
  await isFor("#lobby");
  await composer.fill("");
  await isFor("bob");

  await page.getByRole("combobox").selectOption("cat");
  await write("Only once");
  expect(await next(cat)).toEqual(["Only once"]);
  await isFor("bob");

  await page.getByRole("combobox").selectOption("cat");
  await page.getByLabel("Filter agents").fill("cat");
  await page.keyboard.press("Enter");
  await shows(heading, "cat");
  await page.getByLabel("Filter agents").fill("");
  await member("bob").click();
  await isFor("bob");
  await write("For bob");
  expect(await next(bob)).toEqual(["For bob"]);
});

test.each(brokers)(
  "on $name, a real Pi's closing words and silence show, STOP arrives, and a request runs again",
  async (broker) => {
    const box = await stage();
    await broker.start(box);
    let isBroken = true;
    const model = await startModel(({ fresh }) => {
      if (fresh.includes("STOP")) return "Stopped.";
      if (fresh.includes("Work for ever")) return new Promise(() => {});
      if (fresh.includes("Review the login"))
        return isBroken ? { status: 400, message: "Refused." } : "The login is fine.";
      return fresh.includes("Just so you know") ? "NO_REPLY" : "It is noon.";
    });
    box.defer(() => model.close());
    await prepareHost(box, hosts.pi, model);
    expect(await box.run(["node", piCommand, "setup", "pi"])).toMatchObject({ code: 0 });
    const lead = await joinAs(box, "lead");
    const [, { page, member, write, message, button, need, composer }] = await Promise.all([
      startHost(box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "pia" } }),
      serveDashboard(box).then(({ url }) => visit(url)),
    ]);
    page.on("dialog", (dialog) => dialog.accept());
    const say = async (text) => {
      await write(text);
      await expect.poll(() => composer.inputValue()).toBe("");
    };
    await shows(member("pia"), "idle");
    await member("pia").click();
    await page.getByPlaceholder("Write to pia").waitFor();

    await say("What time is it?");
    await shows(message("It is noon."), "closing words");
    await say("Just so you know");
    await shows(message("Just so you know").locator(".state"), "unanswered");

    await lead.send("pia", "Review the login", { expectReply: true });
    expect(await lead.read({ waitMs: 60_000 })).toMatchObject([{ ending: "failed" }]);
    isBroken = false;
    await need("A request from lead").getByRole("button", { name: "Wake pia again" }).click();
    const heard = [];
    await expect.poll(async () => heard.push(...contents(await lead.read())) && heard).toContain("The login is fine.");
    await need("A request from lead").waitFor({ state: "detached" });
    expect(await need("It is noon.").count(), "a reply that was in sight has been read").toBe(0);

    await say("Work for ever");
    await model.requested("Work for ever");
    await say("STOP");
    await button("Interrupt pia").click();
    await shows(message("Stopped."), "closing words");
  },
);

test("Wake again is no answer to the agent's question, and Release tells the holder", async () => {
  const dee = await join("dee");
  const host = manualHost(dee);
  await dee.reserve(["src/a.ts"]);
  await dee.send("user", "May I drop the table?", { expectReply: true });
  host.end({ failure: "401 bad key" });
  const { button, need, message } = await open("agent=dee");
  await button("Release src/a.ts").click();
  await shows(message("released your reservation"), "stored");
  await button("Wake dee again").click();
  expect((await host.woken()).text).toMatch(/released your reservation of "src\/a.ts".*Please try again/s);
  host.end({});
  await need("The last turn of dee").waitFor({ state: "detached" });
  await shows(need("May I drop"), "dee is waiting for your answer");
});

test("mail for an offline agent gets the advice of `status`, before Forget", async () => {
  const sender = await join("sender");
  await (await join("gone")).close();
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 5 * 60_000);
  await sender.send("gone", "Hello?");
  earlier.mockRestore();
  await shows((await open()).need("stuck for gone"), /Resume its conversation.*Forget/);
});

test("a send to a broker that stays frozen fails, keeps its text, and arrives once", async () => {
  const box = await stage();
  const server = await brokers.find(({ name }) => name === "nats").start(box);
  const ann = await joinAs(box, "ann");
  const { write, member, outcomes, composer, texts } = await visit(`${(await serveDashboard(box)).url}#agent=ann`);
  await member("ann").waitFor();
  const pid = await server.pid();
  process.kill(pid, "SIGSTOP");
  try {
    await write("While frozen");
    await shows(outcomes, "Sending to ann failed");
    expect([await composer.inputValue(), await composer.isEditable()]).toEqual(["While frozen", true]);
    await composer.press("Enter");
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await expect.poll(() => composer.press("Enter").then(() => composer.inputValue())).toBe("");
  await expect.poll(texts).toEqual(["While frozen"]);
  expect(contents((await ann.history()).messages)).toEqual(["While frozen"]);
});
