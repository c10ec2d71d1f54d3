import { once } from "node:events";
import { createServer } from "node:http";
import { hold, openTerminal } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { desk, shell } from "./desk.ts";

test("Markdown is drawn as it streams, and a model's control characters are not obeyed", async () => {
  const { open } = await desk();
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  // Ink would take CI or DEV as a reason not to draw.
  const env = {
    OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    CI: "true",
    DEV: "true",
    FORCE_COLOR: "1",
  };
  const person = await open([], { env });
  const [[, response]] = await Promise.all([once(server, "request"), person.enter("Explain.")]);
  const send = (delta, finish_reason = null) =>
    response.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);

  send({ reasoning_content: "Let me think." });
  await person.shown("∴ Let me think.");
  send({
    content:
      "# Steps\n\n> A **quote**\n\n| A `cell` |\n| - |\n\n3. use **bold**\n   - and `a<b`\n\n```js\nconst first = 1;\n\n",
  });
  await person.shown(/Steps\s+A quote\n.*│ A cell │.*3\. use bold\n {5}• and a<b\s+const first = 1;/s);
  send({ content: "const second = 2;\n```\n\n```no-such-language\nodd\n```\n\nWiped\u001b[2J." }, "stop");
  response.end();
  await person.sees(/Let me think.*Steps.*first = 1;\s+const second = 2;\s+odd\s+Wiped␛\[2J\./s);
  expect(await person.screen()).not.toMatch(/```|\[\d+m|language|Steps.*Steps/s);
});

test("the prompt takes several lines, pastes and edits, and its history outlasts the run", async () => {
  const { open, model, last } = await desk();
  model.script = () => `Answer ${model.requests.length}.`;
  let person = await open();
  await person.type("one\\\rtwo");
  await person.keys("C-j");
  await person.type("wrong word 👨‍👩‍👧");
  await person.keys("BSpace", "C-w", "Home", "DC", "Up", "End");
  await person.enter("!", "Answer 1.");
  expect(last().fresh).toBe("one\ntwo!\nrong");

  await person.tmux("set-buffer", "pasted\n/exit\n\tend");
  await person.tmux("paste-buffer", "-p", "-t", "%0");
  await person.shown(/> pasted\s+\/exit\s+end/);
  await person.enter("", "Answer 2.");
  expect(last().fresh).toBe("pasted\n/exit\n\tend");
  await person.enter("/etc/hosts is wrong", "Answer 3.");
  await person.enter("/nonsense", "there is no command /nonsense");
  await person.type("/co");
  await person.shown(/\/compact.*\n.*\/cost/);
  await person.keys("s", "Tab", "Enter");
  await person.sees("scripted: 300 tokens in (0 cached), 30 out, price unknown");
  await person.shown(/ask · scripted · context 0% · 330 tokens · bridge: model-/);
  await person.keys("C-d");
  await person.ended();

  person = await open();
  await person.keys("Up", "Up", "Up", "Enter");
  await person.sees("Answer 4.");
  expect(last().fresh).toBe("/etc/hosts is wrong");
});

test("a turn shows its progress and unread mail, queues what is typed, and ends at Esc with its work kept", async () => {
  const { box, open, model, last, ok } = await desk();
  const person = await open(["--name", "bot", "--mode", "allow-all"]);
  const todos = [
    { content: "Build", status: "completed" },
    { content: "Migrate", status: "in_progress" },
  ];
  const replies = [
    { call: { name: "todo", input: { todos } } },
    { call: { name: "shell", input: { command: "echo $((6*7)) rows; sleep 600" } } },
  ];
  model.script = () => replies.shift() ?? "Taken up.";
  await person.enter("Migrate it.");
  await person.shown(/42 rows.*\[x\] Build\s+\[>\] Migrate\s+Working/s);
  await ok(["send", "--to", "bot", "Some mail."]);
  await person.shown("1 unread");
  await person.enter("Then this.");
  await person.shown("Next: Then this.");
  await person.keys("Escape");
  await person.sees(/Cancelled\..*Then this\..*Mail from.*Some mail\..*Taken up\./s);
  expect(last().text).toMatch(
    /Migrate it\..*1 of 2 done.*ended before this call.*interrupted.*Then this\..*Some mail\./s,
  );
  expect(box.processes().filter(({ command }) => command.includes("sleep 600"))).toEqual([]);
  expect(await person.screen()).not.toContain("unread");
});

test("the model is told when it edits a file that another agent has reserved", async () => {
  const { open, ok } = await desk();
  await ok(["reserve", "a.txt"]);
  const person = await open(["--mode", "accept-edits"]);
  expect(await person.turn([["edit_file", { path: "a.txt", new: "" }]])).toEqual([
    expect.stringContaining("Agree with that agent"),
  ]);
});

test("a question waits for a pause in the typing, so no key of a draft answers it", async () => {
  const { open, model, read } = await desk();
  const person = await open();
  const reply = hold();
  model.script = ({ fresh }) => (fresh === "Start." ? reply : "Over.");
  await person.enter("Start.");
  await model.requested("Start.");
  await person.type("step ");
  const [name, input] = shell("touch ran");
  reply.release({ call: { name, input } });
  await person.type("1");
  await person.answer("Run this command?", "No");
  await person.sees(/Over\..*> step 1/s);
  expect(read("ran")).toBeUndefined();
});

test("words typed at a question go to the prompt, and neither their digits nor their Enter answer it", async () => {
  const { open, model, read, last } = await desk();
  const person = await open();
  const [name, input] = shell("touch ran");
  model.script = ({ fresh }) => (fresh === "Start." ? { call: { name, input } } : "Over.");
  await person.enter("Start.");
  await person.shown("Run this command?");
  await person.enter("no, do step 1");
  await person.shown(/Next: no, do step 1.*Run this command\?/s);
  await person.answer("Run this command?", "No");
  await person.sees(/> no, do step 1.*Over\./s);
  expect([read("ran"), last().fresh]).toEqual([undefined, "no, do step 1"]);
});

test("Ctrl-Z gives the shell back, and fg returns to the draft", async () => {
  const { box, model } = await desk();
  model.script = ({ fresh }) => `Heard ${fresh}`;
  const terminal = await openTerminal(box, ["bash", "--norc"]);
  await terminal.type("bridge-harness agent\r");
  await terminal.shown(/ · bridge: (?!connecting)/);
  await terminal.type("half");
  await terminal.keys("C-z");
  await terminal.shown("Stopped");
  await terminal.type("fg\r");
  await terminal.shown(/Stopped.*> half/s);
  await terminal.type(" done\r");
  await terminal.shown("Heard half done");
  expect((await terminal.screen()).match(/\/help lists/g)).toHaveLength(1);
});
