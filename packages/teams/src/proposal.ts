import { checkoutOf } from "@bridge-harness/core/internal";
import { projectCommands } from "./project-commands.ts";

/** A host that can be a member. */
export interface AvailableHost {
  readonly name: string;
  /** It can be opened in a pane. */
  readonly inPane: boolean;
  /** It can run with no terminal. */
  readonly asWorker: boolean;
}

/**
 * The text of a team file: a lead, two builders and a reviewer, spread over the hosts so that one vendor's model
 * checks another's. With no host, or outside git, it has no agents.
 */
export function proposeTeam(name: string, folder: string, hosts: readonly AvailableHost[]): string {
  const panes = hosts.filter(({ inPane }) => inPane);
  const builders = panes.length > 0 ? panes : hosts;
  const workers = hosts.filter(({ asWorker }) => asWorker);
  const lines = (...body: string[]): string => ["{", `  "name": ${JSON.stringify(name)},`, ...body, "}", ""].join("\n");
  if (hosts.length === 0 || !checkoutOf(folder)) {
    const example = '{ "name": "reviewer", "cli": "HOST", "role": "Reviews changes", "tasks": ["Review src/"] }';
    return lines(`  // Each agent: ${example}`, '  "agents": []');
  }
  const on = (index: number): object => {
    const host = builders[index % builders.length];
    return { cli: host?.name, ...(!host?.inPane && { worker: true }) };
  };
  const builder = { role: "builder", worktree: true, permissions: "edit" };
  const reviewer = workers.length > 0 ? { cli: workers[3 % workers.length]?.name, worker: true } : on(3);
  // A name has one holder on the bridge, where another project may have a team too.
  const prefix =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 24) ?? "team";
  const agents = [
    { name: `${prefix}-lead`, ...on(0), lead: true },
    { name: `${prefix}-builder-1`, ...on(1), ...builder },
    { name: `${prefix}-builder-2`, ...on(2), ...builder },
    { name: `${prefix}-reviewer`, ...reviewer, role: "reviewer" },
  ];
  const { setup, check } = projectCommands(folder);
  return lines(
    '  "work": {',
    ...(setup ? [`    "setup": ${JSON.stringify(setup)},`] : []),
    check
      ? "    // A task lands only if this exits with 0. It runs the agents' code with your rights."
      : "    // No test command was found. Give one here, or tasks land untested.",
    check ? `    "check": ${JSON.stringify(check)},` : '    // "check": "make test",',
    '    "review": "role:reviewer"',
    "  },",
    '  "agents": [',
    agents.map((agent) => `    { ${fields(agent)} }`).join(",\n"),
    "  ]",
  );
}

function fields(value: object): string {
  return Object.entries(value)
    .map(([key, each]) => `"${key}": ${JSON.stringify(each)}`)
    .join(", ");
}
