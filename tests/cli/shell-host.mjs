// A host in one file. Each line of input is an order: join as an agent, or run a command as a shell tool would.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Membership } from "@bridge-harness/kit";

const orders = {
  async join({ name, shell }) {
    const agent = new Membership({ host: "tiny", name, conversation: `${name}-thread`, shell }).join();
    // Only mail that asks to wake enters its turn, which never ends.
    agent.wakeWith({ deliver: (batch) => batch.confirm() });
    await agent.ready();
    return {};
  },
  async run({ argv: [command, ...args], env }) {
    const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    const exited = new Promise((resolve) => child.on("close", resolve));
    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
    return { stdout, stderr, code };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { order, ...rest } = JSON.parse(line);
  console.log(JSON.stringify(await orders[order](rest)));
}
