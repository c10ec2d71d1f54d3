import { spawnedAgents } from "@bridge-harness/teams/internal";
import { callBridge, hosts, openTerminal, prepareHost, provideProgram, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld } from "../core/world.ts";

test("spawns Pi in zellij, where it answers its task, and stops it", async () => {
  const { box, run } = await createWorld();
  const model = await startModel((request) =>
    request.fresh.includes("Report in.") ? callBridge(request, "send", { to: "human", message: "Here." }) : "Done.",
  );
  box.defer(() => model.close());
  await prepareHost(box, hosts.pi, model);
  await box.addCommand("pi", [...(await hosts.pi.provide()), ...hosts.pi.args]);
  await run(["setup", "pi"]);
  await box.addCommand("zellij", [await provideProgram("zellij")]);
  await box.write(".config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\n");
  await (await openTerminal(box, ["zellij", "--session", "team"])).shown("Pane #1");

  const env = { ZELLIJ: "0", ZELLIJ_SESSION_NAME: "team" };
  expect((await run(["spawn", "pi", "scout", "Report in."], { env })).stdout).toContain("scout is online");
  const mail = [];
  while (mail.length < 2) mail.push(...JSON.parse((await run(["read", "--wait", "120", "--json"])).stdout));
  // The task is a request, so the turn's closing words follow.
  expect(mail).toMatchObject([
    { from: "scout", content: "Here." },
    { from: "scout", content: "Done." },
  ]);
  expect((await run(["stop", "scout"])).code).toBe(0);
  expect(await spawnedAgents(box.env)).toEqual([]);
});
