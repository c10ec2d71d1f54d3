import { basename, join, resolve } from "node:path";
import { agentName, BridgeError, messageOf } from "@bridge-harness/core/internal";
import { bridgeHome, connect } from "@bridge-harness/kit";
import { ShellServer } from "@bridge-harness/shell";
import type { Log } from "@bridge-harness/terminal/wrap";
import type { Command } from "commander";
import { positiveNumber } from "../input.ts";
import { print, warn } from "../output.ts";
import { everyHostsRules } from "../plain-clients.ts";

interface Options {
  readonly name?: string;
  readonly detach?: boolean;
  readonly log?: string;
  readonly quiet: number;
  readonly prompt?: string;
}

export function addWrapCommands(program: Command): void {
  program
    .command("wrap")
    .description("run any terminal program as an agent, or a host that needs it so that mail wakes it")
    .argument("<command...>", "the program and its arguments")
    .option("-n, --name <name>", "the agent's name; the same name gets the same mailbox next time")
    .option("--quiet <seconds>", "how long the screen must stay the same before mail is typed", positiveNumber, 1)
    .option("--prompt <text>", "how the program's input line ends, if not in a usual prompt such as >")
    .option("--detach", "run it in the background, in tmux and with a log; needs --name")
    .option("--log <file>", "add all that the program prints to this file")
    .passThroughOptions()
    .action(async (argv: string[], options: Options) => {
      if (options.detach) await wrapDetached(options);
      else process.exitCode = await wrapLogged(argv, options);
    });
}

/** Runs this command line again in tmux, without `--detach`. */
async function wrapDetached(options: Options): Promise<void> {
  if (options.name === undefined) throw new BridgeError("INVALID_INPUT", "--detach needs --name, to find it again by.");
  const { detach, openLog } = await import("@bridge-harness/terminal/wrap");
  const name = agentName(options.name);
  const log = resolve(options.log ?? join(bridgeHome(process.env), "wrap", `${name.replaceAll("/", "%2F")}.log`));
  openLog(log);
  const argv = process.argv.toSpliced(process.argv.indexOf("--detach"), 1, ...(options.log ? [] : [`--log=${log}`]));
  const tmux = await detach({ argv, name, log }, process.env);
  await print(`Started ${name}.\nLog:    ${log}\nAttach: ${tmux} attach\nStop:   ${tmux} kill-server`);
}

async function wrapLogged(argv: readonly string[], options: Options): Promise<number> {
  const { openLog } = await import("@bridge-harness/terminal/wrap");
  const log = options.log === undefined ? undefined : openLog(options.log);
  try {
    const code = await wrap(argv, options, log);
    log?.note(`exited with code ${code}`);
    return code;
  } catch (error) {
    log?.note(messageOf(error));
    throw error;
  }
}

async function wrap(argv: readonly string[], options: Options, log?: Log): Promise<number> {
  const { env } = process;
  const command = basename(argv[0] ?? "");
  const name = options.name === undefined ? undefined : agentName(options.name);
  const { wrapHost, wrapProgram } = await import("@bridge-harness/terminal/wrap");
  if (await hasAdapter(command)) return wrapHost(argv, name ? { ...env, BRIDGE_DISPLAY_NAME: name } : env, log);

  const sendTool = "a relay line or block, or the bridge's send tool if you have it";
  const agent = await connect({
    host: "wrap",
    name,
    conversation: name,
    sendTool,
    tasks: false,
    denyRules: everyHostsRules,
  });
  agent.takeNotices().forEach(warn);
  const shells = new ShellServer(agent, [agent.self.id], {
    env,
    variables: { conversation: "BRIDGE_WRAPPED" },
    serveMcp: async (socket) => (await import("@bridge-harness/mcp/internal")).serveMcpOn(socket, { agent }),
  });
  try {
    return await wrapProgram(argv, { ...env, BRIDGE_WRAPPED: agent.self.id }, agent, {
      quietMs: options.quiet * 1000,
      prompt: options.prompt,
      log,
    });
  } finally {
    await shells.close();
    await agent.close();
  }
}

async function hasAdapter(command: string): Promise<boolean> {
  const [{ allAdapters }, { installedHosts }] = await Promise.all([
    import("../hosts.ts"),
    import("@bridge-harness/install/internal"),
  ]);
  const adapter = (await allAdapters(process.env)).find(
    ({ program, launch }) => launch && (program ?? launch[0]) === command,
  );
  if (!adapter) return false;
  if ((await installedHosts(process.env)).some(({ name }) => name === adapter.name)) return true;
  const remedy = `Run \`bridge-harness setup ${adapter.name}\` first.`;
  throw new BridgeError("NOT_SET_UP", `${adapter.title} has an adapter, which is not installed. ${remedy}`);
}
