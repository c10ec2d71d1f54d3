import { type Reservation, reservationDescriber } from "@bridge-harness/core/internal";
import { describeConflicts } from "@bridge-harness/kit/internal";
import type { Command } from "commander";
import { positiveNumber } from "../input.ts";
import { print, printJson } from "../output.ts";
import { asPerson } from "../session.ts";

interface ReserveFlags {
  reason?: string;
  minutes?: number;
  release?: boolean;
  json?: boolean;
}

export function addReserveCommands(program: Command): void {
  program
    .command("reserve")
    .description("reserve files or globs in this project; with no paths, list the reservations")
    .argument("[paths...]")
    .option("--reason <text>", "what others are told")
    .option("--minutes <number>", "how long it lasts (default: 30)", positiveNumber)
    .option("--release", "give up these paths, or all of yours")
    .option("--json", "print one JSON array")
    .action((paths: string[], { release, json, ...options }: ReserveFlags) =>
      asPerson({ sendOnly: true }, async (agent) => {
        const named = paths.length > 0 ? paths : undefined;
        const change = release ? agent.release(named) : named && agent.reserve(named, options);
        const found = await (change ?? agent.reservations(agent.self.project));
        if (json) return printJson(found.map(reservationJson));
        const describe = reservationDescriber(agent.self.cwd);
        const lines = found.map((one) => (release ? `Released ${one.path}` : describe(one)));
        lines.push(...describeConflicts(agent, found));
        await print(lines.join("\n") || (release ? "Nothing to release." : "Nothing is reserved."));
      }),
    );
}

function reservationJson({ run: _, worktree, conflicts, ...rest }: Reservation): object {
  return { ...rest, folder: worktree?.folder, branch: worktree?.branch, conflicts: conflicts?.map(reservationJson) };
}
