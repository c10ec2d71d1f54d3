import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptCalls } from "../workers/stage.ts";
import { containing, desk, shell } from "./desk.ts";

const write = (path, text) => ["edit_file", { path, new: text }];

test("it asks before an edit or a command, and each mode and answer does what it says", async () => {
  const { open, project, read, last, run, model } = await desk();
  await project({ "a.txt": "old\n", "b.txt": "b\n" });
  const person = await open();

  const asked = await person.turn([write("a.txt", "refused\n"), shell("touch made"), shell("touch made")], async () => {
    await person.answer(/-old\s+\+refused.*Make this edit\?/s, "No");
    await person.answer("Run this command?", "Yes, and always allow Bash\\(touch made\\)");
  });
  expect(asked).toEqual(containing("declined", "no output", "no output"));
  expect([read("a.txt"), read("made")]).toEqual(["old\n", ""]);

  await person.turn(
    [write("a.txt", "new\n"), write("b.txt", "mine\n"), write("c.txt", "c\n"), write(".claude/settings.json", "{}")],
    async () => {
      await person.answer(/\+new.*Make this edit\?/s, "Yes, and accept edits");
      await person.answer(/settings\.json.*Make this edit\?/s, "No");
    },
  );
  await person.shown("accept-edits ·");
  await person.enter("/diff", /> \/diff.*-old\s+\+new.*\+c/s);
  await project({ "b.txt": "the person's\n" });
  await person.enter("/undo", /Restored a\.txt, c\.txt\.\s+Left alone, as someone else changed them too: b\.txt/);
  expect(["a.txt", "b.txt", "c.txt", ".claude/settings.json"].map(read)).toEqual([
    "old\n",
    "the person's\n",
    undefined,
    undefined,
  ]);

  const calls = [write("a.txt", "planned"), shell("cat a.txt; echo x > a.txt"), shell("touch made planned")];
  expect(await person.turn(calls, undefined, "/plan Tidy up.")).toEqual(
    containing("Plan mode", /EROFS|read-only/i, /EROFS|read-only/i),
  );
  expect(last().text).toMatch(/plan mode.*undid your last edits to a\.txt, c\.txt.*Tidy up\./s);
  expect([read("a.txt"), read("planned")]).toEqual(["old\n", undefined]);
  await person.keys("BTab");
  await person.shown("ask ·");
  await person.enter("/mode Allow-All", "The mode is allow-all");
  expect(await person.turn([shell("exit 3")])).toEqual(containing("exit code 3"));
  await person.leave();

  const later = scriptCalls(model, [shell("touch made"), shell("touch other")]);
  await run(["agent", "--mode", "ask", "-p", "Again."]);
  expect(later).toEqual(containing("no output", "nobody is there to ask"));
});

test("a chained command is judged part by part, and deny wins over allow and over allow-all", async () => {
  const { box, model, ok, project, read, mine } = await desk();
  await project({ ".env": "SECRET-TEXT", "keep.txt": "kept" });
  await symlink(".env", join(box.cwd, "link"));
  await mine(
    "settings.json",
    '\uFEFF// mine\r\n{"permissions": {"deny": ["Read(.env)", "Read(/keys/id)", "Read(~/.netrc)", "Edit(/vendor)", "bash(rm:*)"],}}',
  );
  const outcomes = async (flags, calls) => {
    const results = scriptCalls(model, calls);
    await ok(["agent", ...flags, "-p", "Run."]);
    return results.map((result) =>
      /denies this|denied by/.test(result) ? "deny" : /nobody is there/.test(result) ? "ask" : "run",
    );
  };
  const judged = {
    "echo a && echo 'b; c' | cat": "run",
    "echo a; touch x": "ask",
    "echo $(touch x)": "ask",
    "echo a > x": "ask",
    echoes: "ask",
    "PATH=. echo a": "ask",
    "echo a && rm keep.txt": "deny",
    "cat link": "deny",
    "cd vendor && echo a > x": "deny",
    "(cd docs); cd vendor; cd deep; bash -c 'echo a > x'": "deny",
    "cd keys && cat ./id": "deny",
    "cat ~/.netrc": "deny",
    'cat "$HOME/.netrc"': "deny",
  };
  const allow = ["Bash(echo:*)", "Bash(cat *)", "Bash(cat)", "Bash(rm:*)"].flatMap((rule) => ["--allow", rule]);
  expect(await outcomes(allow, Object.keys(judged).map(shell))).toEqual(Object.values(judged));

  const outside = await box.write("outside.txt", "text");
  expect(
    await outcomes(
      ["--mode", "accept-edits"],
      [
        ["read_file", { path: outside }],
        ["edit_file", { path: outside, old: "guess", new: "" }],
      ],
    ),
  ).toEqual(["ask", "ask"]);

  const denied = ["env /bin/rm keep.txt", "bash -c 'rm keep.txt'", "touch x"].map(shell);
  const reads = [
    ["read_file", { path: "link" }],
    ["search", { pattern: "SECRET", path: ".env" }],
    shell("r=rm; $r keep.txt"),
  ];
  expect(await outcomes(["--mode", "allow-all", "--deny", "Bash(touch:*)"], [...denied, ...reads])).toEqual([
    ...Array(5).fill("deny"),
    "ask",
  ]);
  expect([read("keep.txt"), read("x")]).toEqual(["kept", undefined]);
  expect(JSON.stringify(model.requests.map(({ text }) => text))).not.toContain("SECRET-TEXT");
});

test("a level of --permissions keeps its meaning in the terminal, and a wrong flag is named", async () => {
  const { open, read, last, run } = await desk();
  const person = await open(["--permissions", "read"]);
  await person.turn([write("a.txt", "drafted\n")]);
  await person.shown(/not applied.*\+drafted/s);
  expect(read("a.txt")).toBeUndefined();
  expect(last().tools).not.toContain("web_fetch");
  await person.enter("/mode allow-all", "it was started with --permissions read");

  for (const [flags, cause] of [
    [["--mode", "yolo"], "is not a mode. Use ask"],
    [["--allow", "Bash(npm"], "in the command line is not a rule"],
  ]) {
    expect((await run(["agent", ...flags, "-p", "Hi."])).stderr).toContain(cause);
  }
});
