import { readFile, rename, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { denierOf, rulesOfSettings } from "@bridge-harness/core/guards";
import { callTool } from "@bridge-harness/kit";
import { afterEach, expect, test, vi } from "vitest";
import { createWorld } from "../core/world.ts";

afterEach(() => vi.unstubAllEnvs());

const privateKey = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${"madeUp".repeat(11)}\n`;

/** A repository with one commit of these files. `denied` are the patterns that ann's host keeps from its model. */
async function repository(files: string[], denied: string[] = []) {
  const world = await createWorld();
  const { box } = world;
  const write = (path: string, content = `text of ${path}\n`) => box.write(join(box.cwd, path), content);
  async function git(...args: string[]) {
    const { code, stderr } = await box.run(["git", "-c", "user.name=T", "-c", "user.email=t@example.com", ...args]);
    expect(code, stderr).toBe(0);
  }
  vi.stubEnv("HOME", box.home).stubEnv("XDG_CONFIG_HOME", undefined);
  await git("init", "-q");
  for (const path of files) await write(path, "1\n2\n3\n4\n5\n");
  await git("add", ".");
  await git("commit", "-qm", "First");
  const denyRules = () => [{ folder: box.cwd, patterns: denied, source: "a rule of the host" }];
  const [ann, bob] = [await world.join("ann", { denyRules }), await world.join("bob")];
  async function send(...attach: string[]) {
    const { text, notices } = await callTool("send", { to: "bob", message: "Look.", attach }, { agent: ann });
    return [text, ...notices].join("\n");
  }
  async function received() {
    const path = await bob.attachments.path((await bob.read())[0].attachments[0]);
    return { path, patch: await readFile(path, "utf8") };
  }
  return { ...world, ann, write, git, send, received };
}

test("new files that look like secrets stay out of git:diff, and the result names what went and what did not", async () => {
  const { write, git, send, received, run } = await repository(["a.txt", ".env.test"]);
  const secrets = [".env.local", "deploy/ID_RSA", "[x]/prod.env", "staged/.env"];
  for (const path of secrets) await write(path, "KEY=madeUp\n");
  await write("notes.txt", privateKey);
  for (const path of ["a.txt", ".env.test", ".env.example", "src/secrets.ts"]) await write(path);
  await git("add", "staged");

  const [went, stayed] = (await send("git:diff")).split("left out");
  const { patch, path } = await received();
  expect(patch).not.toContain("madeUp");
  for (const name of ["a.txt", ".env.test", ".env.example", "src/secrets.ts"]) {
    expect(patch).toContain(`+text of ${name}`);
    expect(went).toContain(`"${name}"`);
  }
  for (const name of [...secrets, "notes.txt"]) expect(stayed).toContain(`"${name}"`);
  expect(patch).toMatch(/^This patch leaves out 5 files/);
  await git("apply", "--check", "--reverse", path);
  for (const name of [".env.local", "notes.txt", "staged/.env"])
    expect(await send(name)).toMatch(/^NOT_ALLOWED.*looks like a secret/);
  expect(await send(".env.test")).toMatch(/^Sent/);
  await received();

  const byPerson = await run(["send", "--to", "bob", "--attach", "git:diff", "Look."]);
  expect(byPerson.stderr).toMatch(/left out.*\.env\.local/);
  expect((await received()).patch).not.toContain("madeUp");
  await run(["send", "--to", "bob", "--attach", ".env.local", "On purpose."]);
  expect((await received()).patch).toBe("KEY=madeUp\n");
});

test("what the host keeps from its model goes neither by path, nor through a link, nor in git:diff", async () => {
  const { box, write, send, received } = await repository(["a.txt", "private/plan.md", "private/old.md"], ["private/"]);
  await Promise.all([write("private/plan.md", "madeUp\n"), write("private/new.md", "madeUp\n")]);
  await rm(join(box.cwd, "private/old.md"));
  expect(await send("git:diff")).toMatch(/^INVALID_INPUT.*empty.*"private\/plan.md"/);

  await symlink("private/plan.md", join(box.cwd, "link"));
  for (const path of ["private/plan.md", "link"]) expect(await send(path)).toMatch(/^NOT_ALLOWED.*a rule of the host/);
  await write("a.txt");
  expect(await send("git:diff")).toMatch(/left out.*"private\/old.md".*a rule of the host/);
  const { patch } = await received();
  expect(patch).toContain("+text of a.txt");
  expect(patch).not.toMatch(/madeUp|old\.md/);
});

test("git:diff leaves out a denied file that was moved, copies of secrets, and a key pasted into a known file", async () => {
  const { box, write, git, send, received } = await repository(["a.txt", "b.txt", "private/plan.md"], ["private/"]);
  await write("private/plan.md", "madeUp\n".repeat(20));
  await git("commit", "-qam", "Second");
  await rename(join(box.cwd, "private/plan.md"), join(box.cwd, "plan.md"));
  const copies = [".env~", "#.env#", ".env copy", "id_rsa.bak"];
  for (const path of copies) await write(path, "KEY=madeUp\n");
  await Promise.all([write("a.txt"), write("b.txt", privateKey), write("aws.txt", `AKIA${"MADEUP23".repeat(2)}\n`)]);
  const [, stayed] = (await send("git:diff")).split("left out");
  for (const name of [...copies, "plan.md", "b.txt", "aws.txt"]) expect(stayed).toContain(`"${name}"`);
  const { patch } = await received();
  expect(patch).toContain("+text of a.txt");
  expect(patch).not.toMatch(/madeUp/i);
});

test("a deny rule that was typed without its list holds", async () => {
  const { box } = await createWorld();
  const path = join(box.cwd, "settings.json");
  await box.write(path, { permissions: { deny: "Read(./private/**)" } });
  const rules = rulesOfSettings(path, { cwd: box.cwd, env: box.env }, box.cwd);
  expect(denierOf(rules)(join(box.cwd, "private/plan.md"))).toBeDefined();
});

test.each([
  ["diff.context=0", ({ git }) => git("config", "diff.context", "0")],
  ["a nested repository with no commit", ({ git }) => git("init", "-q", "vendor/lib")],
  ["a sparse checkout", ({ git }) => git("sparse-checkout", "set", "in")],
])("git apply takes git:diff from a repository with %s", async (_, arrange) => {
  const scene = await repository(["in/a.txt", "away/b.txt"]);
  const { box, write, git, send, received } = scene;
  await arrange(scene);
  await Promise.all([write("in/a.txt", "1\n2\nthree\n4\n5\n"), write("out/new.txt")]);
  expect(await send("git:diff")).toMatch(/^Sent/);
  const clone = join(box.home, "clone");
  await git("clone", "-q", ".", clone);
  await git("-C", clone, "apply", (await received()).path);
  const texts = ["in/a.txt", "out/new.txt", "away/b.txt"].map((path) => readFile(join(clone, path), "utf8"));
  expect(await Promise.all(texts)).toEqual(["1\n2\nthree\n4\n5\n", "text of out/new.txt\n", "1\n2\n3\n4\n5\n"]);
});

test("one invalid byte in a UTF-8 attachment is one replacement character", async () => {
  const { join } = await createWorld();
  const ann = await join("ann");
  const content = Buffer.concat([Buffer.from("größe "), Buffer.of(0xff), Buffer.from(" 日本語")]);
  const { message } = await ann.send("ann", "log", { attach: [{ name: "a.log", content }] });
  const { text } = await callTool("read", { id: message.id, attachment: "a.log" }, { agent: ann });
  expect(text).toContain("größe \ufffd 日本語");
});
