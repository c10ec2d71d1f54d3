import { fileURLToPath } from "node:url";
import { spawnedAgents } from "@bridge-harness/teams/internal";
import { hosts, openTerminal, prepareHost, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { serveDashboard } from "./stage.mjs";
import { stage, useBrowser } from "./visit.ts";

const visit = useBrowser();
const piCommand = fileURLToPath(new URL("../../adapters/pi/dist/bin.js", import.meta.url));

test("the person stops a spawned Pi and a spawned worker, and a worker that they added has no such button", async () => {
  const box = await stage();
  const model = await startModel();
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  const terminal = await openTerminal(box, ["sleep", "600"]);
  box.env.TMUX = (await terminal.tmux("display-message", "-p", "#{socket_path},#{pid},0")).trim();
  const run = async (...argv) => expect(await box.run(argv)).toMatchObject({ code: 0 });
  await run("node", piCommand, "setup", "pi");
  await run("bridge-harness", "worker", "add", "standing", "--host", "pi");
  const [{ page, panel, button, member }] = await Promise.all([
    serveDashboard(box).then(({ url }) => visit(url)),
    run("bridge-harness", "spawn", "pi", "helper"),
    run("bridge-harness", "spawn", "pi", "temp", "--worker"),
  ]);
  const items = () => panel("Workers and spawned agents").locator(".item").allTextContents();
  const standing = expect.stringMatching(/^standingworker · pi · .* tokens$/);
  await expect
    .poll(items)
    .toEqual(["helperpane · pi · tmuxStop", standing, expect.stringMatching(/^tempworker.*Stop$/)]);

  page.on("dialog", (dialog) => dialog.accept());
  for (const name of ["helper", "temp"]) {
    await button(`Stop ${name}`).click();
    await expect.poll(() => member(name).count()).toBe(0);
  }
  await expect.poll(items).toEqual([standing]);
  expect(await spawnedAgents(box.env)).toEqual([]);
});
