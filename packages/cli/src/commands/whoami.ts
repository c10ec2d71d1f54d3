import type { Command } from "commander";
import { inAgentShell } from "../agent-shell.ts";
import { print, printJson } from "../output.ts";
import { asPerson } from "../session.ts";

export function addWhoamiCommands(program: Command): void {
  program
    .command("whoami")
    .description("show who send, read and ask act as here: you, or the agent whose shell this is")
    .option("--json", "print one JSON object")
    .action(({ json }: { json?: boolean }) =>
      asPerson({ sendOnly: true }, async (agent) => {
        const { id, name, host, project, repository, branch } = agent.self;
        const person = host === "human";
        const agentShell = await inAgentShell(process.env);
        if (json) return printJson({ id, name, host, project, repository, branch, person, agentShell });
        await print(`${name} (id ${id}): ${person ? "the person" : `an agent of ${host}`}, in project ${project}.`);
      }),
    );
}
