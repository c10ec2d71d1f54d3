import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connectPerson } from "@bridge-harness/kit";
import { hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { manualHost } from "../core/turns.ts";
import { contents } from "../core/world.ts";
import { joinAs, serveDashboard } from "./stage.mjs";
import { phone, shows, stage, useBrowser, useDashboard } from "./visit.ts";

const visit = useBrowser();
const shared = useDashboard();
const { join } = shared;
const open = (address = "", options?) => visit(`${shared.url}#${address}`, options);
const next = async (agent) => contents(await agent.read({ waitMs: 60_000 }));

test("a reply to another person goes to them", async () => {
  const kim = await join("kim", { host: "human" });
  await kim.send((await join("intern")).self.name, "Is the build green?");
  const { message, write } = await open("agent=kim");
  await message("Is the build green?").getByRole("button", { name: "Reply" }).click();
  await write("It is.");
  expect(await next(kim)).toEqual(["It is."]);
  await shows(message("It is."), "sam→ kim");
  await shows(message("Is the build green?"), "stored");
});

test("a draft keeps its recipient through other views, Back and a reload", async () => {
  const [ann, ben] = [await join("ann"), await join("ben"), await join("cat")];
  const { page, composer, member, heading } = await open("agent=ann");
  await page.getByRole("combobox").selectOption("ben");
  await composer.fill("Only for ben");
  await member("cat").click();
  await expect.poll(() => composer.inputValue()).toBe("");
  await page.goBack();
  await page.reload();
  await shows(heading, "ann");
  expect(await composer.inputValue()).toBe("Only for ben");
  await composer.press("Enter");
  expect(await next(ben)).toEqual(["Only for ben"]);
  expect(await ann.read()).toEqual([]);
});

test("a send to a frozen or dead broker shows its progress and its outcome in any view", async () => {
  const box = await stage();
  const server = await brokers.find(({ name }) => name === "nats").start(box);
  const [ann] = [await joinAs(box, "ann"), await joinAs(box, "ben")];
  const { url } = await serveDashboard(box);
  const { page, write, member, outcomes, composer, button, texts } = await visit(`${url}#agent=ann`);
  await member("ben").waitFor();

  process.kill(await server.pid(), "SIGSTOP");
  await write("While frozen");
  await button("Sending…").waitFor();
  await member("ben").click();
  await shows(outcomes, "Sending to ann…");
  process.kill(await server.pid(), "SIGCONT");
  await shows(outcomes, "Did not wake ann");
  await page.goBack();
  await expect.poll(texts).toEqual(["While frozen"]);
  expect(await composer.inputValue()).toBe("");

  await server.kill("SIGTERM");
  // The page and the bridge each give up after 15 seconds. With this start, it is the bridge that says why.
  await sleep(12_000);
  await write("While down");
  await member("ben").click();
  await shows(outcomes, /Sending to ann failed.*BROKER_UNREACHABLE/);
  await server.restart();
  await outcomes.getByRole("link", { name: "Open the draft" }).click();
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  await composer.press("Enter");
  await expect.poll(texts).toEqual(["While frozen", "While down"]);
  expect(contents((await ann.history()).messages)).toEqual(["While frozen", "While down"]);
});

test("a message whose response was lost is stored once, however often it is sent again", async () => {
  const dee = await join("dee");
  const { page, write, outcomes, composer } = await open("agent=dee");
  // Nor can the page see that it was stored.
  await page.route("**/api/events", (route) => route.abort());
  await page.route("**/api/send", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.reload();
  await write("Once");
  await shows(outcomes, "Sending to dee failed");
  await composer.press("Enter");
  await expect.poll(() => composer.inputValue()).toBe("");
  expect(await next(dee)).toEqual(["Once"]);
});

test("a double click is one action, though another button has come under the pointer", async () => {
  const [eve, fay] = [await join("eve"), await join("fay")];
  await eve.reserve(["a.ts"]);
  await fay.reserve(["b.ts"]);
  const { page, panel, button, requests } = await open();
  async function doubleClick(target, replacement) {
    await target.hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await expect.poll(replacement).toBe(1);
    }
  }
  const releases = panel("Reserved files").getByRole("button");
  await expect.poll(() => releases.count()).toBe(2);
  await doubleClick(releases.first(), () => releases.count());
  await doubleClick(button("Pause all"), () => button("Resume all").count());
  expect(await eve.pausedForAll()).toBe(true);
  await button("Resume all").click();
  await button("Pause all").waitFor();
  const calls = requests.flatMap((url) => /api\/(release|wakes)$/.exec(url)?.[1] ?? []);
  expect(calls).toEqual(["release", "wakes", "wakes"]);
  expect(await eve.reservations()).toHaveLength(1);
});

test("the page says whose wakes are paused, and that Resume all ends one agent's own pause", async () => {
  await join("gus");
  const { page, button, outcomes } = await open("agent=gus");
  const banner = page.getByRole("status");
  await button("Pause wakes for gus").click();
  await shows(banner, "Wakes are paused for gus.");
  await button("Pause all").click();
  await shows(banner, "Wakes are paused for everyone.");
  await button("Resume wakes for gus").click();
  await shows(banner, "Wakes are paused for everyone except gus.");
  await button("Resume all").click();
  await shows(outcomes, "also any that was paused by itself");
  await expect.poll(() => banner.count()).toBe(0);
});

test("stopping a busy worker leaves no alarm, tells its senders, and adds no person beside `read --watch`", async () => {
  const box = await stage();
  const model = await startModel(() => new Promise(() => {}));
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  const run = async (...argv) => expect(await box.run(argv)).toMatchObject({ code: 0 });
  await run("node", fileURLToPath(new URL("../../adapters/pi/dist/bin.js", import.meta.url)), "setup", "pi");
  await run("bridge-harness", "supervisor", "start");
  await run("bridge-harness", "spawn", "pi", "temp", "--worker");
  box.spawn(["bridge-harness", "read", "--watch"]);
  const lead = await joinAs(box, "lead");
  await lead.send("temp", "A long job", { expectReply: true });
  await model.requested("A long job");
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 5 * 60_000);
  await lead.send("temp", "And then this");
  earlier.mockRestore();
  const people = async () => (await lead.agents({ all: true })).filter(({ host }) => host === "human");
  await expect.poll(people).toMatchObject([{ name: "sam", status: "idle" }]);

  const { page, button, member, need, outcomes, message, panel } = await visit((await serveDashboard(box)).url);
  page.on("dialog", (dialog) => dialog.accept());
  await button("Stop temp").click();
  await expect.poll(() => member("temp").count()).toBe(0);
  const told = [];
  await expect
    .poll(async () => told.push(...contents(await lead.read())) && told.join("\n"))
    .toMatch(/^(?=.*A long job)(?=.*And then this)/s);
  await shows(outcomes, /^$/);
  expect(await need("stuck").count()).toBe(0);
  expect(await people()).toMatchObject([{ name: "sam" }]);
  await shows(message(/^And then this$/).locator(".state"), "stopped");
  await shows(message(/^A long job$/).locator(".state"), /stopped|unanswered/);

  await run("bridge-harness", "worker", "add", "keeper", "--host", "pi");
  await shows(member("keeper"), "idle");
  expect(await page.getByRole("navigation").getByText("supervisor").count()).toBe(0);
  await run("bridge-harness", "supervisor", "stop");
  await shows(panel("Workers and spawned agents"), /keeperworker · pi · offline/);
});

test("under BRIDGE_DISPLAY_NAME the person is listed once, and mail to either of their names is theirs", async () => {
  const env = { BRIDGE_DISPLAY_NAME: "Boss" };
  const hal = await join("hal");
  await (await connectPerson({ env: shared.box.env, cwd: shared.box.cwd })).close();
  const { url, child } = await serveDashboard(shared.box, { env });
  onTestFinished(() => child.kill());
  const { write, need, member, message, button } = await visit(`${url}#agent=hal`);
  await write("Report, please");
  expect(await hal.read({ waitMs: 60_000 })).toMatchObject([{ from: { name: "boss" } }]);
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 5 * 60_000);
  await hal.send("boss", "All well");
  earlier.mockRestore();
  await shows(need("All well"), "hal wrote to you");
  await shows(member("boss"), "you");
  expect([await need("stuck for boss").count(), await member("sam").count()]).toEqual([0, 0]);
  expect((await shared.box.run(["bridge-harness", "read"], { env })).stdout).toContain("All well");

  const { message: question } = await hal.ask("user", "Ship it?");
  await need("All well").waitFor({ state: "detached" });
  await button("Answer hal").click();
  await write("Yes");
  expect(await hal.read({ waitMs: 60_000 })).toMatchObject([{ content: "Yes", replyTo: question.id }]);
  await button("Answer hal").waitFor({ state: "detached" });
  await shows(message("Ship it?"), "answered");
});

test("with the server gone, another agent's view shows no messages, and says why", async () => {
  const [ida] = [await join("ida"), await join("jon")];
  await ida.send("ida", "Note to self");
  const { url, child } = await serveDashboard(shared.box);
  const { log, texts, member, heading } = await visit(`${url}#agent=ida`);
  await expect.poll(texts).toEqual(["Note to self"]);
  await member("jon").waitFor();
  await child.kill("SIGINT");
  await member("jon").click();
  await shows(heading, "jon");
  await shows(log, "server is not answering");
  expect(await texts()).toEqual([]);
});

test("on a phone, writing to a paused room of 15 is answered in one line", async () => {
  const crowd = await Promise.all(Array.from({ length: 15 }, (_, n) => join(`hand-${n}`, { project: "crowd" })));
  for (const hand of crowd) manualHost(hand);
  await crowd[0].pause();
  onTestFinished(() => crowd[0].resume());
  const { write, outcomes } = await open("project=crowd&room=lobby", phone);
  await write("Stand-up");
  await shows(outcomes, /^Did not wake 15 of 15: wakes are paused\.$/);
  expect((await outcomes.boundingBox()).height).toBeLessThan(40);
});

test("the roster is filtered by a name as people type it, by several facts, and by a room", async () => {
  await (await join("auth-reviewer", { project: "webshop", host: "pi" })).joinRoom("payments");
  await join("designer", { project: "webshop", host: "codex" });
  const { page, roster, member } = await open();
  for (const typed of ["Auth Reviewer", "@auth", "webshop pi", "#payments", "payments"]) {
    await page.getByLabel("Filter agents").fill("");
    await member("designer").waitFor();
    await page.getByLabel("Filter agents").fill(typed);
    await expect.poll(() => roster.locator(".name").allTextContents()).toEqual(["auth-reviewer"]);
  }
});
