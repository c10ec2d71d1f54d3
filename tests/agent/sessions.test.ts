import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { desk } from "./desk.ts";

test("sessions are named, tagged, searched, compacted and resumed, each as the agent that it was", async () => {
  const { box, open, model, last, ok, json, run } = await desk();
  model.script = ({ tools }) => (tools.length > 0 ? `Answer ${model.requests.length}.` : "They spoke of a parser.");
  await ok(["agent", "-p", "About the lexer."]);
  const [lexer] = await json("agent", "--sessions");
  await box.write(join(dirname(lexer.file), "1-1.json"), "{ damaged");

  const person = await open();
  const online = async () => (await json("agents")).filter(({ status }) => status !== "offline").map(({ id }) => id);
  const first = await online();
  await person.enter("About the grammar.", "Answer 2.");
  await person.enter("/rename Parser work", 'now "Parser work"');
  await person.enter("/tag #Urgent, old -old", /Tags: #urgent\s/);
  await person.enter("/compact Keep the names.", "is compacted");
  expect(last().text).toMatch(/Keep the names\..*About the grammar\./s);
  await person.enter("/clear", "This is a new session.");
  await person.enter("Afresh.", "Answer 4.");
  expect(last().text).not.toMatch(/grammar|parser/);
  expect(await online()).toEqual(first);

  await person.enter("/sessions", /Afresh\.\s.*Parser work {2}#urgent\s.*1-1\.json is damaged.*About the lexer\./s);
  await person.enter(`/resume ${lexer.id.slice(0, 6).toUpperCase()}`, /Resumed.*About the lexer\.\s+● Answer 1\./s);
  await expect.poll(online).toEqual([expect.not.stringMatching(first[0])]);
  await person.enter("/resume");
  await person.answer("Resume which session?", ".*Parser work");
  await person.sees("Resumed: Parser work");
  await person.enter("And now?", "Answer 5.");
  expect(last().text).toMatch(/They spoke of a parser\..*And now\?/s);
  expect(last().text).not.toContain("grammar");
  expect(await online()).toEqual(first);
  await person.leave();

  const [found, ...others] = await json("agent", "--sessions", "GRAMMAR");
  expect([found.title, found.tags, others]).toEqual(["Parser work", ["urgent"], []]);
  expect(await person.screen()).toContain(`--resume ${found.id}`);
  await ok(["agent", "--resume", lexer.id, "-p", "More."]);
  expect(last().text).toMatch(/About the lexer\..*More\./s);
  expect((await run(["agent", "--resume", "nothing", "-p", "More."])).stderr).toContain('no session "nothing"');
});
