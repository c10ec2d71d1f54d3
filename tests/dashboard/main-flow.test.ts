import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { callBridge, hosts, prepareHost, startHost, startModel } from "@bridge-harness/testing";
import { describe, expect, test } from "vitest";
import { brokers } from "../brokers/servers.ts";
import { joinAs, serveDashboard } from "./stage.mjs";
import { shows, stage, useBrowser } from "./visit.ts";

const visit = useBrowser();
const inFirefox = useBrowser("Firefox");
const piCommand = fileURLToPath(new URL("../../adapters/pi/dist/bin.js", import.meta.url));
/** How long a wake that must not come is watched for. */
const quietMs = 1000;

describe.each([
  ...brokers.map((broker) => ({ ...broker, browser: "Chromium", open: visit })),
  { ...brokers[0], browser: "Firefox", open: inFirefox },
])("on $name in $browser", ({ name, start, open }) => {
  test("a real Pi's message appears live, a reply wakes it, and pause holds the next wake until resume", async () => {
    const box = await stage();
    await start(box);
    const model = await startModel((request) =>
      request.fresh.includes("Ask alice")
        ? callBridge(request, "send", { to: "alice", message: "Which branch?" })
        : "Done.",
    );
    box.defer(() => model.close());
    await prepareHost(box, hosts.pi, model);
    expect(await box.run(["node", piCommand, "setup", "pi"])).toMatchObject({ code: 0 });
    const alice = await joinAs(box, "alice");
    const [pi, { page, log, heading, message, member, button, write, requests, outcomes }] = await Promise.all([
      startHost(box, hosts.pi, { env: { BRIDGE_DISPLAY_NAME: "pia" } }),
      serveDashboard(box).then(({ url }) => open(url)),
    ]);
    await shows(log, "No messages yet");
    await shows(member("pia"), "pi · idle");

    await pi.submit("Ask alice");
    await shows(message("Which branch?"), /pia→ alice.*stored/);
    await shows(member("alice"), "1 unread");

    await message("Which branch?").getByRole("button", { name: "Reply" }).click();
    await write("Use main.");
    expect((await model.requested("Use main.")).fresh).toContain("sam");
    await shows(message("Use main."), /sam→ pia.*answered · [\d.]+ m?s/);
    // Only alice can answer it.
    await shows(message("Which branch?"), "stored");

    await member("pia").click();
    await button("Pause wakes for pia").click();
    await shows(member("pia"), "Paused");
    await write("Now rebase.");
    await shows(outcomes, "Did not wake pia: wakes are paused.");
    await shows(member("pia"), "1 unread");
    await sleep(quietMs);
    expect(model.requests.filter(({ text }) => text.includes("Now rebase."))).toEqual([]);
    await shows(message("Now rebase."), "stored");

    await button("Resume wakes for pia").click();
    await model.requested("Now rebase.");
    await shows(message("Now rebase."), "answered");

    expect(
      requests.filter((url) => url.endsWith("/")),
      "the page was loaded once",
    ).toHaveLength(1);
    expect(await alice.read(), "watching took no mail").toMatchObject([{ content: "Which branch?" }]);
    await alice.send("pia", "main", { wake: false });
    // In Firefox, Playwright's `goBack` waits for a load, which a step within one page does not cause.
    await page.evaluate(() => history.back());
    await shows(heading, "All messages");
    await shows(message("Which branch?"), "answered");
  });

  test("the page recovers from a broker restart with no gap and no repeat", async () => {
    const box = await stage();
    const server = await start(box);
    const [alice, bob] = [await joinAs(box, "alice"), await joinAs(box, "bob")];
    await alice.send("bob", "before");
    const { url, child } = await serveDashboard(box);
    const { page, texts, message, member } = await open(url);
    await expect.poll(texts).toEqual(["before"]);

    // Frozen, the dashboard is sure to miss what is sent next.
    if (name === "embedded") child.process.kill("SIGSTOP");
    // Mosquitto saves its messages only when it is asked to stop.
    await server.kill(name === "mqtt" ? "SIGTERM" : "SIGKILL");
    // The embedded broker is started again too quickly for a notice to be seen.
    if (name !== "embedded") await shows(page.getByRole("alert"), "The broker is away");
    child.process.kill("SIGSTOP");
    await server.restart();
    await alice.send("bob", "missed 1");
    await alice.send("bob", "missed 2");
    await bob.read();
    child.process.kill("SIGCONT");
    await alice.send("bob", "after");

    await expect.poll(texts).toEqual(["before", "missed 1", "missed 2", "after"]);
    await shows(message("before"), "delivered");
    await shows(member("bob"), "1 unread");
    await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  });
});

test("a dashboard that starts before its broker says why, keeps a draft, and fills in when the broker comes", async () => {
  const box = await stage();
  const server = await brokers.find(({ name }) => name === "nats").start(box);
  await (await joinAs(box, "alice")).send("*", "earlier");
  await server.kill("SIGTERM");
  const { url, child } = await serveDashboard(box);
  const { page, texts, write, composer, outcomes } = await visit(`${url}#agent=alice`);
  await shows(page.getByRole("alert"), /The broker is away.*BROKER_UNREACHABLE/);
  await write("Are you there?");
  await shows(outcomes, "BROKER_UNREACHABLE");

  await server.restart();
  await expect.poll(texts).toEqual(["earlier"]);
  await composer.press("Enter");
  await expect.poll(texts).toEqual(["earlier", "Are you there?"]);

  expect(await child.kill("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  await shows(page.getByRole("alert"), "server is not answering");
});
