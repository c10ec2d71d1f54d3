import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { contents, createWorld } from "../core/world.ts";

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test.each([
  ["writer-and-reviewer", /Cut "very".*writer: The bridge is small and it works.\nreviewer: Approved.\n$/s],
  ["coordinator", /^(counter-[12]: [a-d].txt has \d.\n){4}total: 10\n$/],
  ["tic-tac-toe", /O may not take 4\nOOX\n.X.\nX..\nX wins\n$/],
])("the example %s runs to its end", async (name, output) => {
  const { box } = await createWorld();
  expect(await box.run(["node", fromRoot(`examples/${name}.mjs`)])).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(output),
  });
});

test("the program in the manual sends and answers", async () => {
  const world = await createWorld();
  const code = /```js\n(.*?)```/s.exec(await readFile(fromRoot("docs/reference/library.md"), "utf8"))[1];
  const reviewer = await world.join("reviewer");
  const resolved = code.replace('"bridge-harness"', JSON.stringify(import.meta.resolve("@bridge-harness/cli")));
  world.box.spawn(["node", await world.box.write("program.mjs", resolved)]);
  expect(contents(await reviewer.read({ waitMs: 60_000 }))).toEqual(["The build is green."]);
  expect((await reviewer.ask("ci", "Thanks")).answer.content).toBe("Noted: Thanks");
});
