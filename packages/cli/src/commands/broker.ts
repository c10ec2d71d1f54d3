import { brokerDetails, chooseBroker } from "@bridge-harness/connect/internal";
import { BridgeError } from "@bridge-harness/core";
import { bridgeHome, observe } from "@bridge-harness/kit";
import type { Command } from "commander";
import { exitCodes } from "../exit-codes.ts";
import { positiveNumber } from "../input.ts";
import { print, printJson } from "../output.ts";
import { showOrSetRetention } from "../retention.ts";
import { observing } from "../session.ts";
import type { ServeFlags } from "./broker-serve.ts";

const embedded = (): Promise<typeof import("@bridge-harness/broker-ws/internal")> =>
  import("@bridge-harness/broker-ws/internal");

export function addBrokerCommands(program: Command): void {
  const broker = program.command("broker").description("start, stop, share or choose the broker");
  broker
    .command("start")
    .description("start the broker on this machine; the first client does so anyway")
    .option("--json", "print JSON")
    .action(async (flags: { json?: boolean }) => {
      await observing((bridge) => bridge.ready());
      await status(flags);
    });
  broker.command("stop").description("stop the embedded broker; its data is kept").action(stop);
  broker.command("status").description("say whether the broker runs").option("--json", "print JSON").action(status);
  broker
    .command("retention")
    .description("show or set how much history the bridge keeps, for everyone on it")
    .option("--days <n>", "delete history that is older", positiveNumber)
    .option("--bytes <n>", "delete the oldest history past this size", positiveNumber)
    .option("--json", "print JSON")
    .action(showOrSetRetention);
  broker
    .command("serve")
    .description("run the embedded broker in the foreground, for other machines too")
    .requiredOption("--listen <host:port>", "such as 0.0.0.0:7878")
    .option("--tls-cert <file>", "the certificate, in PEM")
    .option("--tls-key <file>", "its key")
    .addHelpText("after", "\nThe token is BRIDGE_TOKEN. Without it, one is generated and kept for the next start.")
    .action(async (flags: ServeFlags) => (await import("./broker-serve.ts")).serveBroker(flags));
  broker
    .command("use")
    .description("save the choice of broker, with the BRIDGE_TOKEN and the like that are set now")
    .argument("<broker>", "a URL, or ws, nats, mqtt or a package's name")
    .option("--no-check", "save it without connecting first")
    .action(use);
}

async function status({ json }: { json?: boolean }): Promise<void> {
  const { name, url, home } = chooseBroker(process.env);
  if (name !== "ws" || url) {
    return observing(async (bridge) => {
      await bridge.ready();
      const { connection } = bridge;
      const broker = connection.connected ? connection.broker : name;
      await (json ? printJson({ running: true, broker }) : print(`Running: ${broker}`));
    });
  }
  const daemon = await (await embedded()).daemonStatus(home);
  if (!daemon) process.exitCode = exitCodes.broker;
  if (json) return printJson({ running: daemon !== undefined, broker: `embedded in ${home}`, ...daemon });
  if (!daemon) return print(`Not running: embedded in ${home}. The first client that needs it starts it.`);
  const shared = daemon.url ? `, also at ${daemon.url}` : "";
  await print(
    `Running: embedded in ${home}, version ${daemon.version}, pid ${daemon.pid}, clients: ${daemon.clients}${shared}`,
  );
}

async function stop(): Promise<void> {
  const daemon = await (await embedded()).stopDaemon(bridgeHome(process.env));
  const again = daemon?.clients ? ` Its ${daemon.clients} connected clients will start a new one.` : "";
  await print(
    daemon ? `Stopped the embedded broker (pid ${daemon.pid}).${again}` : "The embedded broker is not running.",
  );
}

async function use(typed: string, { check }: { check: boolean }): Promise<void> {
  const isUrl = /:\/\/|:\d+$/.test(typed);
  const { BRIDGE_URL, BRIDGE_NATS_URL, BRIDGE_BROKER, ...rest } = process.env;
  const env = { ...rest, [isUrl ? "BRIDGE_URL" : "BRIDGE_BROKER"]: typed };
  if (typed.trim() === "") throw new BridgeError("INVALID_INPUT", "name a broker, or give its URL.");
  const chosen = chooseBroker(env);
  if (check) {
    const bridge = observe({ env });
    await bridge.ready().finally(() => bridge.close());
  }
  const details = await brokerDetails(env);
  const { saveBrokerChoice } = await import("@bridge-harness/install/internal");
  await saveBrokerChoice(process.env, { [isUrl ? "url" : "name"]: typed.trim(), ...details });
  const overruled =
    BRIDGE_URL || BRIDGE_NATS_URL || BRIDGE_BROKER ? " The variables set in this shell still outrank it." : "";
  await print(`Saved ${chosen.name} as the broker. Agents that are running move when they next connect.${overruled}`);
}
