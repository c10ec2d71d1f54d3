import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, contents, createWorld } from "../core/world.ts";

test("refuses a second value for a flag that takes one, in any command", async () => {
  const { run, join } = await createWorld();
  const [ann, bob] = [await join("ann"), await join("bob")];
  for (const [flag, line] of [
    ["--to", "send --to ann --to=bob hi"],
    ["--data", "send --to ann --data [1] --data [2] hi"],
    ["--limit", "log -n 1 --limit 2"],
    ["--format", "log --format text --format jsonl"],
    ["--listen", "broker serve --listen 127.0.0.1:1 --listen 127.0.0.1:2"],
  ]) {
    expect(await run(line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringMatching(`${flag} .*twice`) });
  }
  for (const line of ["send --to ann --to ann --json --json once", "log --agent ann --agent bob"]) {
    expect((await run(line.split(" "))).code).toBe(0);
  }
  expect([contents(await ann.read()), await bob.read()]).toEqual([["once"], []]);
});

test("refuses an id that nobody has", async () => {
  const { run, join } = await createWorld();
  await (await join("ann")).close();
  for (const line of ["pause id:nope", "resume id:nope", "log --from id:nope", "log --agent id:nope"]) {
    expect(await run(line.split(" "))).toMatchObject({ code: 3, stderr: expect.stringContaining('no agent "nope"') });
  }
  expect((await run(["pause", "id:ann"])).code).toBe(0);
});

test("refuses binary input, and takes text in the encodings that say what they are", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  const send = (input) => run(["send", "--to", "bob", "-"], { input });
  for (const bytes of [Buffer.from("89504e470d0a1a0a0000000d", "hex"), "tar\0\0\0", Buffer.from("café!", "latin1")]) {
    expect(await send(bytes)).toMatchObject({ code: 2, stderr: expect.stringContaining("not UTF-8 text") });
  }
  const utf16 = () => Buffer.from("\ufeffcafé 😀", "utf16le");
  for (const bytes of ["\ufeffcafé 😀", utf16(), utf16().swap16()]) await send(bytes);
  expect(contents(await bob.read())).toEqual(Array(3).fill("café 😀"));
});

const answer = "42 ".repeat(1000);
const commands = [["ask", "--to", "bob", "how many?"], ["read"], ["read", "--json"], ["read", "--watch"]];

/** Runs each command that prints mail with `start`, and shows that the one answer is still unread after all of them. */
async function keepsMail(start, outcome) {
  const { box, run, join } = await createWorld();
  const bob = await join("bob");
  bob.listen((message) => bob.reply(message, answer));
  for (const args of commands) expect(await start(box, [...cli, ...args])).toMatchObject(outcome);
  expect(contents(JSON.parse((await run(["read", "--json"])).stdout))).toEqual([answer]);
}

const failed = { code: 1, stderr: expect.stringMatching(/^OUTPUT_FAILED: .*(ENOSPC|EFBIG).* stays unread\.\n$/) };

test.runIf(existsSync("/dev/full"))("leaves mail unread when the disk is full", () =>
  keepsMail((box, argv) => box.run(["sh", "-c", 'exec "$@" > /dev/full', "sh", ...argv]), failed),
);

test("leaves mail unread when only a part of it fits in the file", () =>
  keepsMail((box, argv) => box.run(["sh", "-c", 'ulimit -f 1; exec "$@" > out', "sh", ...argv]), failed));

test("leaves mail unread when the pipe is closed", () =>
  keepsMail(
    (box, argv) => {
      const child = box.spawn(argv);
      child.process.stdout.destroy();
      return child.exited;
    },
    { code: 0, stderr: "" },
  ));

test("acknowledges the answer that ask prints, and no earlier mail from the same agent", async () => {
  const { run, join } = await createWorld();
  const bob = await join("bob");
  await run(["read"]);
  await bob.send("human", "earlier");
  bob.listen((message) => bob.reply(message, "42"));
  expect((await run(["ask", "--to", "bob", "how many?"])).stdout).toBe("42\n");
  expect(contents(JSON.parse((await run(["read", "--json"])).stdout))).toEqual(["earlier"]);
});
