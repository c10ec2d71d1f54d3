import { messageOf } from "@bridge-harness/core";
import { hasCode, printable } from "@bridge-harness/system";
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addAgentCommands } from "./commands/agents.ts";
import { addBrokerCommands } from "./commands/broker.ts";
import { addCompletionCommands } from "./commands/completion.ts";
import { addDashboardCommands } from "./commands/dashboard.ts";
import { addDemoCommands } from "./commands/demo.ts";
import { addDeviceCommands } from "./commands/device.ts";
import { addDialogCommands } from "./commands/dialogs.ts";
import { addDoctorCommands } from "./commands/doctor.ts";
import { addGatewayCommands } from "./commands/gateway.ts";
import { addInterruptCommands } from "./commands/interrupt.ts";
import { addKeeperCommands } from "./commands/keeper.ts";
import { addLogCommands } from "./commands/log.ts";
import { addMailCommands } from "./commands/mail.ts";
import { addNotifyCommands } from "./commands/notify.ts";
import { addPeekCommands } from "./commands/peek.ts";
import { addReserveCommands } from "./commands/reserve.ts";
import { addReviewCommands } from "./commands/review.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addShareCommands } from "./commands/share.ts";
import { addSpawnCommands } from "./commands/spawn.ts";
import { addStatusCommands } from "./commands/status.ts";
import { addTaskCommands } from "./commands/task.ts";
import { addTeamCommands } from "./commands/team.ts";
import { addUsageCommands } from "./commands/usage.ts";
import { addWhoamiCommands } from "./commands/whoami.ts";
import { addWorkerCommands } from "./commands/workers.ts";
import { addWrapCommands } from "./commands/wrap.ts";
import { exitCodeFor, exitCodes } from "./exit-codes.ts";
import { refuseRepeatedFlags } from "./input.ts";
import { outputFailed } from "./output.ts";
import { refuseInAgentShell } from "./session.ts";

const groups: readonly (readonly [heading: string, ...add: ((program: Command) => void)[]])[] = [
  ["Getting started:", addSetupCommands, addDoctorCommands, addDemoCommands, addCompletionCommands],
  ["Messages:", addMailCommands, addLogCommands, addWhoamiCommands],
  [
    "Agents:",
    addStatusCommands,
    addDialogCommands,
    addTaskCommands,
    addUsageCommands,
    addAgentCommands,
    addPeekCommands,
    addInterruptCommands,
    addNotifyCommands,
    addReserveCommands,
    addDashboardCommands,
    addDeviceCommands,
    addSpawnCommands,
    addTeamCommands,
    addWrapCommands,
  ],
  ["With colleagues:", addShareCommands],
  ["Without a terminal:", addReviewCommands, addWorkerCommands],
  ["Other frameworks:", addGatewayCommands],
  ["Plumbing:", addKeeperCommands, addBrokerCommands, addMcpCommand],
];

function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve the tools to any MCP client; it wakes nothing")
    .action(async () => (await import("./serve-tools.ts")).serveTools());
}

export function createProgram(): Command {
  const program = new Command("bridge-harness")
    .description("Coding agents of any vendor message each other, and an idle one wakes by itself.")
    .version(manifest.version)
    .enablePositionalOptions()
    .hook("preAction", (_, command) => refuseInAgentShell(command.name()))
    .exitOverride();
  for (const [heading, ...adders] of groups) {
    program.commandsGroup(heading);
    for (const add of adders) add(program);
  }
  refuseRepeatedFlags(program);
  return program;
}

export async function run(argv: readonly string[]): Promise<void> {
  // Mail that was not printed has not been acknowledged. After EPIPE, the reader of a pipe has seen enough.
  process.stdout.on("error", (error) => {
    if (hasCode(error, "EPIPE")) process.exit();
    console.error(outputFailed(error).message);
    process.exit(exitCodes.failed);
  });
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : exitCodes.usage;
    else {
      console.error(printable(messageOf(error)));
      process.exitCode = exitCodeFor(error);
    }
  }
}
