import { createRequire } from "node:module";
import { join } from "node:path";
import type { Sandbox } from "@bridge-harness/testing";
import { checkout, provideRelease, releases } from "./releases.mjs";

export type Build = ReturnType<typeof buildIn>;

/** A release, by default the first: `const ann = await (await released()).join(box, "ann")`. */
export async function released(release = releases[0]): Promise<Build> {
  return buildIn(await provideRelease(release));
}

/** This checkout, for a test that gives each version each part in turn. */
export const today: Build = buildIn(checkout);

/** On the embedded broker, the daemon is that of the build whose client connects first. */
function buildIn(root: string) {
  const cli = [process.execPath, join(root, "packages/cli/dist/main.js")];
  /** This build's copy of an entry point, such as `@bridge-harness/core`. */
  const load = (entryPoint: string) => import(createRequire(join(root, "tests/package.json")).resolve(entryPoint));
  return {
    root,
    cli,
    load,
    /** An agent in this process, which leaves when the sandbox closes. */
    async join(box: Sandbox, id: string | undefined, options = {}) {
      const { connect } = await load("@bridge-harness/kit");
      const agent = await connect({ env: box.env, cwd: box.cwd, id, ...options });
      box.defer(() => agent.close());
      return agent;
    },
    run: (box: Sandbox, args: string[], options: Parameters<Sandbox["run"]>[1] = {}) =>
      box.run([...cli, ...args], options),
  };
}
