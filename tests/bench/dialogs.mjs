// From a model's call to its dialog among the needs, and from the answer to the command's start, on each real host.
// `node tests/bench/dialogs.mjs HOST...` measures some.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connectPerson } from "@bridge-harness/kit";
import { poll } from "@bridge-harness/system";
import { hosts, prepareHost, startHost, startModel, until } from "@bridge-harness/testing";
import { cli, inSandbox, median } from "./measuring.mjs";

const rounds = 5;
const often = { withinMs: 60_000, everyMs: 20 };

async function measureOn(box, name) {
  const host = hosts[name];
  let calledAt;
  const model = await startModel((request) => {
    const round = request.tools.length > 0 && /Round (\d+)\./.exec(request.fresh)?.[1];
    if (!round) return "Done.";
    calledAt = performance.now();
    return host.controls.guarded.open(`sh guarded-round.sh ${round}`, request);
  });
  box.defer(() => model.close());
  await prepareHost(box, host, model);
  await box.write(join(box.cwd, "guarded-round.sh"), 'touch "ran-$1"');
  // What Copilot CLI stores once its person has always allowed the extension here.
  const tool_approvals = [{ kind: "extension-permission-access", extensionName: "user:bridge-harness" }];
  await box.write(".copilot/permissions-config.json", { locations: { [box.cwd]: { tool_approvals } } });
  await box.run(["node", cli, "setup", host.command]);
  const person = await connectPerson({ env: box.env, cwd: box.cwd });
  box.defer(() => person.close());
  const terminal = await startHost(box, host);
  const times = { shown: [], ran: [] };
  // The first round warms up.
  for (let round = 0; round <= rounds; round++) {
    const { id } = await until(`${name} to be idle`, async () =>
      (await person.agents()).find(({ status, wakeable }) => status === "idle" && wakeable),
    );
    await terminal.submit(`Round ${round}.`);
    const need = await poll(
      async () => (await person.attention(person.self.id)).needs.find((each) => each.dialog),
      often,
    );
    if (!need) throw new Error(`${name} showed no dialog:\n${await terminal.screen()}`);
    times.shown.push(performance.now() - calledAt);
    const answeredAt = performance.now();
    const ran = poll(() => existsSync(join(box.cwd, `ran-${round}`)) && performance.now(), often);
    await person.answerDialog(`id:${id}`, need.id, { decision: "allow" });
    times.ran.push((await ran) - answeredAt);
  }
  const row = (figure, all, mostMs) => {
    const ours = median(all.slice(1));
    return { figure: `${figure}, ${name}`, unit: "ms", ours, target: `at most ${mostMs} ms`, met: ours <= mostMs };
  };
  return [
    row("A model's call to its dialog in `status`", times.shown, 2000),
    row("An answer to the command's start", times.ran, 1000),
  ];
}

export async function measure(names = ["claude", "codex", "gemini", "opencode", "opencode2", "copilot", "qwen"]) {
  const rows = [];
  for (const name of names) rows.push(...(await inSandbox((box) => measureOn(box, name))));
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  console.table(await measure(process.argv.length > 2 ? process.argv.slice(2) : undefined));
