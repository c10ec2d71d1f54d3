import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type ConnectOptions, connect } from "@bridge-harness/kit";
import { createSandbox, type Sandbox, until } from "@bridge-harness/testing";
import { freePort, startMosquitto, startNats } from "../brokers/servers.ts";
import { gitIn } from "../repositories/git.ts";

export const cli = [process.execPath, fileURLToPath(new URL("../../packages/cli/dist/main.js", import.meta.url))];
export const mainToken = "made-up-main-token";

export type Person = Awaited<ReturnType<typeof createPerson>>;

/** Each is a real server in a sandbox of its own. `env` is what `share create` needs besides the address. */
export const relays = [
  { name: "broker serve", scheme: "ws", env: { BRIDGE_TOKEN: mainToken }, start: startServe },
  { name: "nats", scheme: "nats", env: {}, start: (box: Sandbox) => startNats(box) },
  { name: "mqtt", scheme: "mqtt", env: {}, start: (box: Sandbox) => startMosquitto(box, { recommended: true }) },
];

export async function startServe(box: Sandbox) {
  const port = await freePort();
  let child: ReturnType<Sandbox["spawn"]>;
  async function restart() {
    child = box.spawn([...cli, "broker", "serve", "--listen", `127.0.0.1:${port}`], {
      env: { BRIDGE_TOKEN: mainToken },
    });
    await child.printed("For a colleague");
  }
  await restart();
  return {
    port,
    restart,
    log: () => child.stdout,
    kill: async (signal = "SIGKILL") => void (await child.kill(signal)),
  };
}

/** Someone with a home of their own, whose project folder is a git repository. It closes with `owner`. */
export async function createPerson(owner: Sandbox, name: string) {
  const box = await createSandbox({ env: { USER: name } });
  owner.defer(() => box.close());
  gitIn(box).git(box.cwd, "init", "-b", `work-of-${name}`);
  const run = (args: string[], options: Parameters<Sandbox["run"]>[1] = {}) => box.run([...cli, ...args], options);
  const log = join(box.bridgeHome, "keeper", "logs", "link.log");
  return {
    name,
    box,
    run,
    /** Rejects unless the command succeeds. */
    async share(args: string[], options: Parameters<Sandbox["run"]>[1] = {}) {
      const { code, stdout, stderr } = await run(["share", ...args, "--json"], options);
      if (code !== 0) throw new Error(`share ${args[0]} exited with ${code}: ${stderr}`);
      return JSON.parse(stdout);
    },
    async join(id: string, options: ConnectOptions = {}) {
      const agent = await connect({ env: box.env, cwd: box.cwd, id, ...options });
      box.defer(() => agent.close());
      return agent;
    },
    links: () => box.processes().filter(({ command }) => command.includes("link.js")),
    linkLog: () => (existsSync(log) ? readFileSync(log, "utf8") : ""),
  };
}

/** The first creates the share and invites the others, and then everyone allows everyone. */
export async function shareAmong([creator, ...guests]: Person[], via: string, env = {}, { allow = true } = {}) {
  await creator.share(["create", "--via", via], { env });
  for (const guest of guests) await guest.share(["join", (await creator.share(["invite", guest.name])).code]);
  const everyone = allow ? [creator, ...guests] : [];
  for (const person of everyone) {
    for (const { name } of everyone.filter((other) => other !== person)) {
      await until(
        `${person.name} to allow ${name}`,
        async () => (await person.run(["share", "allow", name])).code === 0,
      );
    }
  }
}

/** Resolves with the roster entry of this name, once it passes `check`. */
export function listed(agent, name: string, check = (entry) => entry.wakeable) {
  return until(
    async () => `${name} among ${JSON.stringify(await agent.agents())}`,
    async () => (await agent.agents()).find((entry) => entry.name === name && check(entry)),
  );
}

/** Reads until this many messages have come. */
export async function receive(agent, count = 1) {
  const messages = [];
  await until(
    () => `${count} messages for ${agent.self.name}, which has ${JSON.stringify(messages.map((each) => each.content))}`,
    async () => {
      // On a slow machine, the bridge rightly says that mail is delayed.
      const read = (await agent.read({ waitMs: 200 })).filter(({ content }) => !content.includes(" is delayed: "));
      return messages.push(...read) >= count;
    },
  );
  return messages;
}

/** Those of `words` that are in `bytes`, as they are or in base64. */
export function legible(bytes: Buffer, words: string[]): string[] {
  // All the base64 digits that the word alone decides. Fewer would turn up in a megabyte of ciphertext by chance.
  const encoded = (word: string, shift: number) =>
    Buffer.from(`${" ".repeat(shift)}${word}`)
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + Buffer.byteLength(word)) * 4) / 3));
  return words.filter((word) =>
    [word, ...[0, 1, 2].map((shift) => encoded(word, shift))].some((form) => bytes.includes(form)),
  );
}

export function filesUnder(folder: string): Buffer {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, `${name}`));
  function read(path: string): Buffer[] {
    try {
      return statSync(path).isFile() ? [readFileSync(path)] : [];
    } catch (error) {
      // A running link or keeper has renamed its draft since the folder was listed.
      if (error.code === "ENOENT") return [];
      throw error;
    }
  }
  return Buffer.concat(paths.filter((path) => !path.startsWith(join(folder, "bin"))).flatMap(read));
}
