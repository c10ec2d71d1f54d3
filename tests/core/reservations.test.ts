import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createWorld } from "./world.ts";

const paths = (reservations) => reservations.map(({ path }) => path).sort();
const odd = (ending) => `*${"{a,b}".repeat(6)}${"*a".repeat(50)}${ending}`;

test("answers for globs full of wildcards, and limits how many one agent may have", async () => {
  const world = await createWorld();
  const [ann, bob] = [await world.join("ann"), await world.join("bob")];
  await ann.reserve([odd("x")]);
  await bob.reserve([odd("y"), "src/a.ts"]);
  await expect(bob.reserve([odd("x")])).rejects.toThrow(/RESERVED.*"ann"/);
  expect((await bob.reservationOn(`${"a".repeat(60)}x`)).holder.name).toBe("ann");
  const twenty = (mark) => Array.from({ length: 20 }, (_, n) => odd(`${n}${mark}`));
  await ann.reserve(twenty("p"));
  await expect(ann.reserve(twenty("q"))).rejects.toThrow(/INVALID_INPUT.*200000 characters/);
  expect(paths(await ann.release([odd("x")]))).toEqual([odd("x")]);
  expect(await ann.release()).toHaveLength(20);
});

test("takes a path through a symbolic link to the project for the same file", async () => {
  const world = await createWorld();
  const { cwd, home } = world.box;
  for (const folder of [".git", "src"]) await mkdir(join(cwd, folder), { recursive: true });
  const [link, deepLink] = [join(home, "link"), join(home, "deep")];
  await symlink(cwd, link);
  await symlink(join(cwd, "src"), deepLink);
  await symlink(home, join(cwd, "out"));
  const [ann, bob] = [await world.join("ann"), await world.join("bob", { cwd: deepLink })];
  const typed = [`${link}/src/a.ts`, `${link}/new/**/*.md`, `${deepLink}/b.ts`, "out/c.ts"];
  expect(paths(await ann.reserve(typed))).toEqual(["new/**/*.md", "out/c.ts", "src/a.ts", "src/b.ts"]);
  for (const path of ["a.ts", "../src/a.ts", `${cwd}/src/a.ts`, `${link}/src/a.ts`]) {
    await expect(bob.reserve([path])).rejects.toThrow(/RESERVED: "src\/a.ts" overlaps/);
    expect((await bob.reservationOn(path)).path).toBe("src/a.ts");
  }
  await expect(ann.reserve([`${home}/other.ts`])).rejects.toThrow(/outside the project/);
  expect(await ann.release([link])).toHaveLength(4);
});

test.each([1, -1])("ends no reservation early for a client whose clock is %d days off", async (days) => {
  const { box, join: connect, run } = await createWorld();
  const ann = await connect("ann");
  await ann.reserve(["a.ts"]);
  const clock = `data:text/javascript,${encodeURIComponent(`const { now } = Date; Date.now = () => now() + ${days * 864e5};`)}`;
  const skewed = (...args) => run(["reserve", ...args], { env: { ...box.env, NODE_OPTIONS: `--import=${clock}` } });
  expect(await skewed("a.ts")).toMatchObject({ code: 6, stderr: expect.stringContaining("for 30 more min") });
  expect((await skewed("b.ts", "--minutes", "10")).stdout).toContain("for 10 more min");
  const left = (await ann.reservations()).map(({ path, expiresAt }) => [
    path,
    Math.round((expiresAt - Date.now()) / 6e5),
  ]);
  expect(Object.fromEntries(left)).toEqual({ "a.ts": 3, "b.ts": 1 });
});
