import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { observe } from "@bridge-harness/kit";
import { listTasks } from "@bridge-harness/tasks";
import { createSandbox, until } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../core/world.ts";
import { keepers } from "../keeper/home.ts";
import { startNetwork } from "../network/proxy.ts";
import { withRepeats } from "../repeats.ts";
import { planFault } from "./faults.ts";
import { readHistory, recorder } from "./history.mjs";
import { Member } from "./member.ts";
import { seeded } from "./random.mjs";
import { targets } from "./targets.ts";
import { checkTasks } from "./task-checker.ts";

const {
  seed = 1,
  rounds = 1,
  brokers = withRepeats(["embedded"], ["nats", "mqtt"]),
} = JSON.parse(process.env.BRIDGE_TEST_FAULTS ?? "{}");
const hasEnded = ({ state }) => ["done", "failed", "cancelled"].includes(state);

const brief = [
  ...["kill", "kill at the worst moment", "cut", "stall"].flatMap((kind) => [`host: ${kind}`, `asker: ${kind}`]),
  "host: kill at the worst moment",
  "broker: cut",
  "broker: freeze",
  "broker: kill",
];

test.for(brokers)(
  `on %s, no task is lost, has two holders that can finish, or ends twice, with seed ${seed}`,
  { timeout: 600_000 * rounds },
  async (broker) => {
    const sandbox = await createSandbox();
    onTestFinished(() => sandbox.close());
    const history = join(sandbox.root, "history.jsonl");
    const [record, random] = [recorder(history), seeded(seed)];
    const server = await targets[broker](sandbox);
    const bridge = observe({ env: { ...sandbox.env, ...server.env } });
    sandbox.defer(() => bridge.close());
    await bridge.ready();
    const { survivesServerCrash } = bridge.connection.guarantees;

    async function enlist(id: string, role: string, freezes?: string) {
      const network = await startNetwork(sandbox, server.port);
      const env = { ...server.env, BRIDGE_URL: server.env.BRIDGE_URL.replace(/\d+$/, `${network.port}`) };
      const member = new Member(
        sandbox,
        record,
        { seed, history, program: "task-actor.mjs", id, role, freezes },
        { network, env },
      );
      await member.revive();
      return member;
    }
    const askers = [await enlist("author-1", "author"), await enlist("author-2", "author")];
    const hosts = [
      await enlist("holder-1", "holder", "working"),
      await enlist("holder-2", "holder", "writing"),
      await enlist("holder-3", "holder"),
    ];
    for (const member of [...askers, ...hosts]) member.order("start");

    const seen = new Set();
    async function look() {
      const board = await listTasks(bridge);
      for (const { id, state, result } of board.filter(hasEnded)) {
        if (!seen.has(`${id} ${state} ${result}`)) record("seen", { task: id, state, result });
        seen.add(`${id} ${state} ${result}`);
      }
      return board;
    }
    async function progress(count: number) {
      const before = (await look()).filter(hasEnded).length;
      await until(`${count} more tasks to end`, async () => {
        await sleep(200);
        return (await look()).filter(hasEnded).length >= before + count;
      });
    }
    const ofFirstHolder = async () => (await readHistory(history)).filter(({ agent }) => agent === "holder-1");
    /** One freezes with a task in hand and one as it writes the board. They thaw once the others have gone on. */
    async function freezeUntilReplaced() {
      const frozen = hosts.slice(0, 2);
      for (const { child, id } of frozen) {
        const before = child.stdout.split("stopping").length;
        child.process.stdin.write("freeze\n");
        await until(`${id} to freeze`, () => child.stdout.split("stopping").length > before);
      }
      const { task: held } = (await ofFirstHolder()).findLast(({ type }) => type === "took");
      await until("their tasks to be taken from them", async () => {
        await sleep(200);
        const online = (await bridge.agents()).filter(({ status }) => status !== "offline").map(({ id }) => id);
        const board = await look();
        const holding = board.filter(({ state }) => state === "working").map(({ assignee }) => assignee);
        return board.length > 0 && frozen.every(({ id }) => !online.includes(id) && !holding.includes(id));
      });
      await progress(3);
      await until(`${held} to go to a second holder`, async () => {
        await sleep(200);
        return (await look()).some(({ id, attempts }) => id === held && attempts > 1);
      });
      for (const { child } of frozen) child.process.kill("SIGCONT");
      await until("the holder that was replaced to be refused", async () => {
        await sleep(200);
        return (await ofFirstHolder()).some(({ code, task }) => code === "NOT_HOLDER" && task === held);
      });
    }

    const told = join(sandbox.root, "told");
    await sandbox.write(join(sandbox.bridgeHome, "settings.json"), { notify: { command: `cat >> ${told}` } });
    const status = async () =>
      JSON.parse((await sandbox.run([...cli, "status", "--json"], { env: server.env })).stdout);
    /** The next command starts another. */
    async function killKeeper() {
      await status();
      for (const { pid } of keepers(sandbox)) process.kill(pid, "SIGKILL");
      await until("the keeper to be gone", () => keepers(sandbox).length === 0);
    }
    /** With everyone dead nothing moves, so each unfinished task is a need, or waits behind one that is. */
    async function killEveryone() {
      const everyone = [...askers, ...hosts];
      const before = hosts[0].child.stdout.split("stopping").length;
      hosts[0].order("freeze");
      await until("a task to be in hand", () => hosts[0].child.stdout.split("stopping").length > before);
      await killKeeper();
      await Promise.all(everyone.map(({ child }) => child.kill("SIGKILL")));
      const unlisted = async () => {
        const [{ needs }, board] = [await status(), await look()];
        const listed = board.filter(({ id }) => needs.some(({ kind, about }) => kind === "stuck-task" && about === id));
        const isListed = (task) =>
          listed.some(
            ({ id, state, author }) =>
              id === task.id || (state === "open" && task.state === "open" && author === task.author),
          ) ||
          (task.state === "blocked" &&
            board.some((each) => task.after.includes(each.id) && !hasEnded(each) && isListed(each)));
        const isTold = listed.some(
          ({ id }) => existsSync(told) && readFileSync(told, "utf8").includes(`"about":"${id}"`),
        );
        return [...board.filter((task) => !hasEnded(task) && !isListed(task)), ...(isTold ? [] : ["a notification"])];
      };
      await expect.poll(unlisted, { timeout: 60_000, interval: 2000 }).toEqual([]);
      for (const member of everyone) await member.revive();
    }

    const scene = { server, record, askers, hosts, senders: [], readers: [] };
    for (let round = 0; round < rounds; round++) {
      await progress(3);
      await freezeUntilReplaced();
      await status();
      // A server that declares that a crash loses what it had confirmed loses tasks with the rest.
      for (const kind of random.shuffled(brief.filter((each) => survivesServerCrash || each !== "broker: kill"))) {
        await progress(1);
        await planFault(kind, random, scene).strike();
      }
      await progress(1);
      await killEveryone();
      await progress(1);
      await killKeeper();
    }
    for (const asker of askers) asker.order("finish");
    for (const asker of askers) await asker.child.printed("finished");

    await expect
      .poll(
        async () => {
          const board = await look();
          return checkTasks(await readHistory(history), board).slice(0, 20);
        },
        { interval: 500 },
      )
      .toEqual([]);
  },
);

test("the checker finds a lost task, two holders, two endings and a result that was never told", () => {
  const task = {
    id: "t1",
    title: "a",
    state: "done",
    result: "result ann 0 h",
    assignee: "ann",
    attempts: 1,
    after: [],
  };
  const events = [
    { type: "added", task: "t2", title: "b" },
    ...["ann", "bob"].map((agent) => ({ type: "took", task: "t1", handover: "h", agent, content: "" })),
    { type: "ended", task: "t1", state: "done", result: "result bob 0 h" },
  ];
  expect(checkTasks(events, [task])).toEqual([
    "t2 was added and is lost",
    "t1 has two endings: done and done",
    "t1 had two holders at once",
    "t1 told its author 0 endings",
  ]);
});
