import { existsSync } from "node:fs";
import { chmod, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { callTool } from "@bridge-harness/kit";
import { imagesIn, png } from "@bridge-harness/testing";
import { afterEach, expect, test, vi } from "vitest";
import { cli, createWorld } from "../core/world.ts";
import { providers, stage } from "../workers/stage.ts";
import { noise } from "./files.ts";

afterEach(() => vi.unstubAllEnvs());

async function meet({ inGit = true } = {}) {
  const world = await createWorld();
  const { box } = world;
  const write = (path: string, content = path) => box.write(join(box.cwd, path), content);
  async function git(...args: string[]) {
    const { code, stdout, stderr } = await box.run([
      "git",
      "-c",
      "user.name=T",
      "-c",
      "user.email=t@example.com",
      ...args,
    ]);
    expect(code, stderr).toBe(0);
    return stdout;
  }
  // The agents of this process start git, which must not see the settings of whoever runs the tests.
  vi.stubEnv("HOME", box.home).stubEnv("XDG_CONFIG_HOME", undefined);
  if (inGit) await git("init", "-q");
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  const send = (...attach: string[]) => callTool("send", { to: "bob", message: "Look.", attach }, { agent: ann });
  const read = (input = {}) => callTool("read", input, { agent: bob });
  return { ...world, ann, bob, write, git, send, read };
}

test("a model attaches only what is inside its project and not ignored by git, with links resolved", async () => {
  const { box, ann, bob, write, git, send } = await meet();
  const secret = await box.write("secret.txt", "key");
  await write(".gitignore", ".env\nbuild/\n*.log\n");
  for (const path of [".env", "build/out.js", "build/clone/a.js", "kept.log", "src/a b.ts", ":(top)odd", "lib/own.tmp"])
    await write(path);
  await git("add", "-f", "kept.log");
  for (const nested of ["build/clone", "lib"]) await git("init", "-q", nested);
  await write("lib/.gitignore", "*.tmp");
  const links = { out: secret, env: ".env", home: box.home, config: ".git/config", fine: "src/a b.ts" };
  for (const [name, target] of Object.entries(links)) await symlink(target, join(box.cwd, name));

  const refused = {
    "outside your project": [secret, "out", "home/secret.txt", "../nothing-there", "src/../../x"],
    "ignored by git": [".env", "env", "build/out.js", "build/clone/a.js", "lib/own.tmp"],
    "git's own": [".git/config", "config", "lib/.git/HEAD"],
  };
  for (const [cause, paths] of Object.entries(refused)) {
    for (const path of paths)
      expect((await send("kept.log", path)).text, path).toMatch(new RegExp(`^NOT_ALLOWED.*${cause}`));
  }
  const asked = await callTool("ask", { to: "bob", message: "?", attach: [".env"] }, { agent: ann });
  expect(asked.text).toContain("ignored by git");
  const remote = await callTool(
    "send",
    { to: "bob", message: "?", attach: ["kept.log"] },
    { agent: ann, remote: true },
  );
  expect(remote.text).toContain("NOT_ALLOWED");
  expect(await bob.read()).toEqual([]);

  const received = await ann.attachments.path((await ann.attachments.store([{ name: "got.txt", content: "x" }]))[0]);
  expect((await send("kept.log", " fine ", ":(top)odd", "lib/.gitignore", received)).text).toMatch(
    /^Sent \w+ to bob with "kept.log" \(8 B\)/,
  );
  const [{ attachments }] = await bob.read();
  expect(attachments.map(({ name }) => name)).toEqual(["kept.log", "fine", ":(top)odd", ".gitignore", "got.txt"]);
});

test("outside git, a model attaches no hidden file", async () => {
  const { write, send } = await meet({ inGit: false });
  await Promise.all([write(".ssh/key"), write("notes.md")]);
  expect((await send(".ssh/key")).text).toMatch(/^NOT_ALLOWED.*hidden/);
  expect((await send("git:diff")).text).toContain("needs a git repository");
  expect((await send("notes.md")).isError).toBe(false);
});

test("git:diff is the uncommitted work, new files included, and it runs no hook and leaves the index alone", async () => {
  const { box, bob, write, git, send } = await meet();
  const diff = async () => {
    expect((await send("git:diff")).text).toContain("uncommitted.diff");
    return bob.attachments.path((await bob.read())[0].attachments[0]);
  };
  await Promise.all([write(".gitignore", ".env\n"), write(".env", "KEY=made-up"), write("a.txt", "one\n")]);
  expect(await readFile(await diff(), "utf8")).toContain("+one");
  await git("add", ".");
  await git("commit", "-qm", "First");
  expect((await send("git:diff")).text).toContain("nothing in");

  await Promise.all([write("a.txt", "two\n"), write("new/b.txt", "new\n")]);
  await git("config", "diff.noprefix", "true");
  const status = await git("status", "--porcelain");
  await chmod(await write(".git/hooks/post-index-change", "#!/bin/sh\ntouch .git/ran\n"), 0o755);
  const path = await diff();
  expect(existsSync(join(box.cwd, ".git/ran"))).toBe(false);
  expect(await git("status", "--porcelain")).toBe(status);
  expect(await readFile(path, "utf8")).not.toContain("made-up");

  await git("stash", "-uq");
  await git("apply", path);
  expect(await readFile(join(box.cwd, "a.txt"), "utf8")).toBe("two\n");
  expect(await readFile(join(box.cwd, "new/b.txt"), "utf8")).toBe("new\n");
});

test("the frame lists names and sizes, and text is read whole in framed pages, however it was saved", async () => {
  const { ann, read } = await meet({ inGit: false });
  const lines = "a line with ü and 😀\r\n".repeat(2600);
  const oneLine = `x${"😀".repeat(9000)}`;
  const texts = {
    "fix.diff": [lines, Buffer.from(lines)],
    "one-line.json": [oneLine, Buffer.from(oneLine)],
    "notepad.txt": [oneLine, Buffer.from(`\ufeff${oneLine}`, "utf16le")],
    "latin.csv": ["caf\ufffd", Buffer.from("café", "latin1")],
  };
  const attach = Object.entries(texts).map(([name, [, content]]) => ({ name, content }));
  const { id } = (await ann.send("bob", "Is this right?", { attach })).message;
  const mail = (await read()).text;
  expect(mail).toMatch(/attachments=\["fix.diff" \(65 kB\), .*"latin.csv" \(4 B\)\]>\nIs this right\?\n/);
  expect(mail.length).toBeLessThan(1000);

  for (const [name, [expected]] of Object.entries(texts)) {
    let whole = "";
    for (let next = JSON.stringify({ id, attachment: name.toUpperCase() }); next; ) {
      const { text } = await read(JSON.parse(next));
      expect(text.length).toBeLessThanOrEqual(16_000);
      whole += /not from your user.*?\n<(peer-\w+) .*?>\n(.*)\n<\/\1>/s.exec(text)[2];
      next = /with read (\{.*\})\.\]$/.exec(text)?.[1];
    }
    expect(whole).toBe(expected);
  }
  expect((await read({ id, attachment: "fix" })).text).toMatch(/^UNKNOWN_ATTACHMENT.*It has "fix.diff"/);
  expect((await read({ id, attachment: "latin.csv", offset: 9 })).text).toContain("past the attachment's 4 bytes");
  expect((await read({ attachment: "fix.diff" })).text).toContain("without id");
});

test("an image is returned as one unless a provider would refuse it, and any other file as a path", async () => {
  const { ann, read } = await meet({ inGit: false });
  const files = { shot: png(), "wide.png": png(8001, 1), "cut.png": png().subarray(0, 60), "not.png": noise(999) };
  const attach = Object.entries(files).map(([name, content]) => ({ name, content }));
  const { id } = (await ann.send("bob", "", { attach })).message;
  for (const { name, content } of attach) {
    const { text, image } = await read({ id, attachment: name });
    expect(image).toEqual(name === "shot" ? { mimeType: "image/png", data: content.toString("base64") } : undefined);
    expect(await readFile(JSON.parse(/A copy is at (".*")\./.exec(text)[1]))).toEqual(content);
  }
});

test("a person attaches anything from the command line, and a program that reads gets local paths", async () => {
  const { box, bob, run } = await meet();
  const outside = await box.write("out side.txt", "anything");
  bob.listen(({ attachments, from }) => bob.send(`id:${from.id}`, "back", { attach: attachments }));
  const sent = await run(["send", "--to", "bob", "--attach", outside, "--attach", ".git/HEAD", "two", "files"]);
  expect(sent.stdout).toContain('with "out side.txt" (8 B), "HEAD"');

  const [{ id, attachments }] = JSON.parse((await run(["read", "--wait", "60", "--json"])).stdout);
  expect(attachments[0]).toEqual({ name: "out side.txt", bytes: 8, path: expect.stringContaining(box.bridgeHome) });
  expect(await readFile(attachments[0].path, "utf8")).toBe("anything");
  expect((await run(["attachments", id])).stdout).toBe(attachments.map(({ path }) => `${path}\n`).join(""));
  expect((await run(["log"])).stdout).toContain('two files\n  attached: "out side.txt" (8 B)\n');
  const asked = await run(["ask", "--to", "bob", "--attach", outside, "again"]);
  expect(asked).toMatchObject({ stdout: "back\n", stderr: expect.stringContaining(attachments[0].path) });
});

test("mail is read even if its attachment is gone", async () => {
  const { ann, run } = await meet({ inGit: false });
  await run(["whoami"]);
  await ann.retention({ historyBytes: 1024 ** 2 });
  const big = (seed: number) => [{ name: "big", content: noise(600_000, seed) }];
  const { message } = await ann.send("user", "still here", { attach: big(1) });
  await ann.attachments.release(message.attachments, message.id);
  await ann.attachments.store(big(2));
  expect(JSON.parse((await run(["read", "--json"])).stdout)).toMatchObject([
    { content: "still here", attachments: [{ name: "big", error: expect.stringContaining("ATTACHMENT_GONE") }] },
  ]);
  expect((await run(["attachments", message.id])).code).toBe(1);
});

test("in an agent's shell the command attaches no more than the tools do, wherever the shell has gone", async () => {
  const { box, bob, write } = await meet();
  await Promise.all([write("a.txt"), box.write("secret.txt", "key")]);
  const host = box.spawn([process.execPath, join(import.meta.dirname, "../cli/shell-host.mjs")]);
  const inShell = (folder: string, path: string) => ({
    order: "run",
    argv: ["sh", "-c", 'cd "$0" && exec "$@"', folder, ...cli, "send", "--to", "bob", "--attach", path, "hello"],
  });
  const orders = [{ order: "join", name: "cy", shell: {} }, inShell(box.home, "secret.txt"), inShell(box.cwd, "a.txt")];
  host.process.stdin.write(orders.map((order) => `${JSON.stringify(order)}\n`).join(""));
  await host.printed("Sent");
  expect(host.stdout).toMatch(/NOT_ALLOWED.*outside your project/);
  expect(await bob.read()).toMatchObject([{ from: { name: "cy" }, attachments: [{ name: "a.txt" }] }]);
});

test.each(Object.keys(providers))("a worker on %s is handed attached text, and opens an image", async (provider) => {
  const { box, model, ok, json } = await stage(provider);
  await ok(["worker", "add", "eyes", "--host", "model"]);
  const files = [await box.write("notes.txt", "Only in the file."), join(box.home, "page.png")];
  await writeFile(files[1], png());
  const results = [];
  model.script = ({ text, fresh }) => {
    const input = [{ id: /<peer-.* id="(\w+)"/.exec(text)[1], attachment: "page.png" }, {}][results.push(fresh) - 1];
    return input ? { call: { name: "read", input } } : "Stripes.";
  };
  const { answer } = await json("ask", "--to", "eyes", "--attach", files[0], "--attach", files[1], "What is it?");
  expect(answer.content).toBe("Stripes.");
  expect(results[0]).toMatch(/What is it\?.*<peer-.*Only in the file\.\n<\/peer-/s);
  expect(imagesIn(model.requests[1])).toEqual([png()]);
  expect(results[2]).toContain("give id and attachment");
});
