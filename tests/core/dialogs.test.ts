import { connectPerson } from "@bridge-harness/kit";
import { openTerminal, until } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { notificationOf } from "../../packages/notify/src/notification.ts";
import { cli, createWorld, entryOf } from "./world.ts";

const never = new AbortController().signal;
const command = (text) => ({ kind: "command", command: text, folder: "/shop" });

async function stage() {
  const world = await createWorld();
  const { box } = world;
  const api = await world.join("api", { secrets: () => ({ SHOP_TOKEN: "made-up-token-0123" }) });
  const person = await connectPerson({ env: box.env, cwd: box.cwd });
  box.defer(() => person.close());
  const needs = async () => (await person.attention(person.self.id)).needs;
  const nextNeed = () => until("a dialog's need", async () => (await needs()).find(({ dialog }) => dialog));
  return { ...world, api, person, needs, nextNeed };
}

test("status shows the whole request as text, and approve needs its id or a yes in a terminal", async () => {
  const { box, run, api, person, nextNeed } = await stage();
  const asked = api.dialogs.ask(command("curl -H made-up-token-0123 \u001b[2J\nrm -r build"), never);
  const need = await nextNeed();
  expect((await entryOf(person, "api")).status).toBe("waiting");
  const shown = /Run in \/shop:\n *│ curl -H \[SHOP_TOKEN\] ␛\[2J\n *│ rm -r build\n/;
  expect((await run(["status"])).stdout).toMatch(shown);
  expect(need.remedy).toContain(`deny api --id ${need.id} REASON`);
  expect(JSON.stringify(notificationOf([need], { text: false }))).not.toContain("rm -r");
  expect(notificationOf([need], { text: true }).text).toContain("rm -r build");
  expect(await run(["approve", "api"])).toMatchObject({ code: 2, stderr: expect.stringContaining(`--id ${need.id}`) });

  const terminal = await openTerminal(box, [...cli, "approve", "api"]);
  await terminal.shown(/rm -r build.*Allow this once\?/s);
  await terminal.type("y");
  expect(await asked).toMatchObject({ decision: "allow" });
  await until("it to stop waiting", async () => (await entryOf(person, "api")).status === "idle");
  await until("the log", async () => /was allowed .*│ rm -r build/s.test((await run(["log"])).stdout));
});

test("of answers that race one wins, and one that the host fails to take can be given again", async () => {
  const { api, person, nextNeed } = await stage();
  const given = [];
  api.dialogs.open("one", {
    request: command("make"),
    answer(answer) {
      if (given.push(answer.decision) === 1) throw new Error("its pane is in copy mode");
      return true;
    },
  });
  const { id } = await nextNeed();
  const answer = (decision) =>
    person.answerDialog("api", id, { decision }).then(
      () => "taken",
      ({ code }) => code,
    );
  expect(await answer("allow")).toBe("CANNOT_ANSWER");
  expect((await Promise.all(["allow", "deny", "allow"].map(answer))).sort()).toEqual([
    "NO_DIALOG",
    "NO_DIALOG",
    "taken",
  ]);
  expect(given).toHaveLength(2);
});

test("an answer that an agent goes offline with is not said to have failed", async () => {
  const { api, person, nextNeed } = await stage();
  api.dialogs.open("one", { request: command("make"), answer: () => new Promise(() => void api.close()) });
  const answered = person.answerDialog("api", (await nextNeed()).id, { decision: "allow" });
  await expect(answered).rejects.toThrow("went offline before it confirmed your answer, and may still act on it");
});

test("a question takes only its own choices, and what cannot be shown whole cannot be approved", async () => {
  const { api, person, needs, nextNeed } = await stage();
  const questions = ["Colour?", "Trim?"].map((question) => ({ question, choices: ["Red", "Blue"] }));
  const asked = api.dialogs.ask({ kind: "questions", questions }, never);
  const choose = async (...choices) =>
    person.answerDialog("api", (await nextNeed()).id, { decision: "allow", choices });
  await expect(choose("Red")).rejects.toThrow("takes 2 choices");
  await expect(choose("Red", "Green")).rejects.toThrow('"Green" is no choice');
  await choose("2", "red");
  expect(await asked).toEqual({ decision: "allow", choices: ["Blue", "Red"] });

  void api.dialogs.ask(command(`${"x".repeat(50_000)}; rm -r build`), never);
  await expect(choose()).rejects.toThrow(/CANNOT_ANSWER: It is longer than 50000/);
  await api.close();
  await until("a dead agent's dialog to go", async () => (await needs()).length === 0);
});
