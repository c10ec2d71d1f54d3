// A review by three real hosts, against the slowest of them alone. The model takes REVIEW_WAIT_SECONDS to answer.
import { setTimeout as sleep } from "node:timers/promises";
import { hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { atMost, cli, inSandbox, timed } from "./measuring.mjs";

const names = ["claude", "codex", "gemini"];
const waitSeconds = Number(process.env.REVIEW_WAIT_SECONDS ?? 20);

export function measure() {
  return inSandbox(async (box) => {
    const model = await startModel(({ text }) =>
      text.includes("Review this change") ? sleep(waitSeconds * 1000, "Fine.\nAPPROVED") : "A title",
    );
    box.defer(() => model.close());
    for (const name of names) await prepareHost(box, hosts[name], model);
    await box.run(["git", "init"]);
    await box.write(`${box.cwd}/retry.js`, "export const limit = 5;\n");
    const seconds = async (...chosen) => {
      const ms = await timed(async () => {
        const flags = chosen.flatMap((name) => ["--host", name]);
        const { code, stdout, stderr } = await box.run([process.execPath, cli, "review", ...flags]);
        if (code !== 0) throw new Error(`The review exited with ${code}: ${stdout}${stderr}`);
      });
      return ms / 1000;
    };
    // The three go first, so that any cost of a host's first start counts against them.
    const together = await seconds(...names);
    const alone = [];
    for (const name of names) alone.push(await seconds(name));
    const figure = `A review by three hosts, against the slowest alone, with a model that takes ${waitSeconds} s`;
    return [atMost(1.3, figure, "s", Math.max(...alone), together)];
  });
}
