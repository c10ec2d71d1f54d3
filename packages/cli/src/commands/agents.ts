import { homedir } from "node:os";
import { sep } from "node:path";
import type { Forgotten, RosterEntry } from "@bridge-harness/core";
import { describeWait } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import type { Command } from "commander";
import { print, printJson, table } from "../output.ts";
import { observing } from "../session.ts";
import { timeInStatus } from "./status.ts";

export function addAgentCommands(program: Command): void {
  program
    .command("agents")
    .description("list the agents, and whether mail would wake each")
    .option("--all", "include those that have been offline for over an hour")
    .option("--json", "print one JSON array")
    .action(({ all, json }: { all?: boolean; json?: boolean }) =>
      observing(async (bridge) => {
        const agents = await bridge.agents({ all });
        await (json ? printJson(agents) : print(roster(agents)));
      }),
    );

  program
    .command("pause")
    .description("stop mail from waking one agent, or any; it is still stored")
    .argument("[agent]")
    .action((agent?: string) =>
      observing(async (bridge) => {
        await bridge.pause(agent);
        await print(`Wakes are paused for ${agent ?? "every agent"}. Mail is kept until \`bridge-harness resume\`.`);
      }),
    );

  program
    .command("resume")
    .description("end a pause, and let through what the loop limit holds")
    .argument("[agent]")
    .action((agent?: string) =>
      observing(async (bridge) => {
        await bridge.resume(agent);
        await print(`Wakes are on for ${agent ?? "every agent"}.`);
      }),
    );

  program
    .command("forget")
    .description("retire an offline agent now, and tell the senders of its unread mail")
    .argument("<agent>")
    .option("--json", "print one JSON object")
    .action((agent: string, { json }: { json?: boolean }) =>
      observing(async (bridge) => {
        const forgotten = await bridge.forget(agent);
        await (json ? printJson(forgotten) : print(farewell(forgotten)));
      }),
    );
}

function farewell({ name, discarded }: Forgotten): string {
  const mail = discarded === 1 ? "1 unread message" : `${discarded} unread messages`;
  return discarded === 0 ? `Forgot ${name}.` : `Forgot ${name} and its ${mail}. Senders of direct mail were told.`;
}

function roster(agents: readonly RosterEntry[]): string {
  if (agents.length === 0) return "No agents yet. Connect a host with `bridge-harness setup`, and start it.";
  return table([
    ["NAME", "HOST", "PROJECT", "STATUS", "UNREAD", "WAKES", "BRANCH", "FOLDER"],
    ...agents.map((agent) => [
      agent.role ? `${agent.name} (${agent.role.slice(0, 40)})` : agent.name,
      agent.host,
      agent.project,
      timeInStatus(agent),
      `${agent.unread}`,
      wakes(agent),
      agent.branch ?? "",
      shortened(agent.cwd),
    ]),
  ]);
}

function shortened(folder: string): string {
  return folder.startsWith(`${homedir()}${sep}`) ? `~${folder.slice(homedir().length)}` : folder;
}

function wakes({ reason, failure }: RosterEntry): string {
  const wait = describeWait(failure);
  const parts = [
    reason ? `no: ${reason}` : "yes",
    wait && !reason?.includes(wait) && `it is ${wait}`,
    failure && `its last turn failed: ${quote(failure.cause)}`,
  ];
  return parts.filter(Boolean).join("; ");
}
