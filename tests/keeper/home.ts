import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "@bridge-harness/testing";
import { createWorld } from "../core/world.ts";

const keeper = new URL("../../packages/keeper/dist/index.js", import.meta.url);

export const keepers = (box) => box.processes().filter(({ command }) => /keeper\/dist\/keeper\.js/.test(command));

/** A world with a module to keep. It notes each of its starts, and then runs `body`. */
export async function homeWith(body = "") {
  const world = await createWorld();
  const { box } = world;
  const [module, file] = [join(box.root, "job.mjs"), join(box.root, "starts")];
  await box.write(
    module,
    `import { appendFileSync, existsSync } from "node:fs";
    import { busyWhile, finish } from "${keeper}";
    const { pid, env, argv } = process;
    setInterval(() => {}, 1000);
    appendFileSync(${JSON.stringify(file)}, JSON.stringify({ pid, env, args: argv.slice(2), cwd: process.cwd() }) + "\\n");
    ${body}`,
  );
  const starts = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
  return {
    ...world,
    job: { name: "job", title: "the job", module },
    starts,
    start: (nth) => until(`start ${nth}`, () => starts()[nth - 1]),
  };
}
