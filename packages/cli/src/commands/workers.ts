import { type Command, InvalidArgumentError, Option } from "commander";
import { positiveNumber, repeatable } from "../input.ts";
import { refuseInAgentShell } from "../session.ts";

const turns = () => import("./workers-turns.ts");
const workers = () => import("./workers-manage.ts");

const hostHelp = "a host that can run without a terminal, or model for the built-in agent";

/** The adapters are slow to load, and help cannot wait for them, so they are loaded before it is asked for. */
function listHostsInHelp(program: Command): void {
  program.hook("preSubcommand", async (_, command) => {
    const asksForHelp = program.args.includes("--help") || program.args.includes("-h");
    if (!asksForHelp || !["invoke", "worker", "sidecar"].includes(command.name())) return;
    const names = await (await import("../backends.ts")).backendNames();
    command.addHelpText("afterAll", `\nHosts: ${names.join(", ")}`);
  });
}

function withTurnOptions(command: Command): Command {
  return command
    .option("--model <model>", "the model, as the host names it")
    .option("--system <text>", "a system prompt")
    .option("--timeout <seconds>", "the longest that a turn may take (default: 600)", positiveNumber);
}

function permissions(): Option {
  const help = "none: no tools; read: look at the project; edit: also change it; full: also run any command";
  return new Option("--permissions <level>", help).choices(["none", "read", "edit", "full"]);
}

function withWorkerOptions(command: Command): Command {
  return withTurnOptions(command)
    .option("--budget <amount>", "stop at this many tokens, or such as '5 dollars'")
    .option("--ask", "ask you about a command that its permissions do not cover");
}

function tokens(text: string): number {
  if (/^[1-9]\d*([,_]\d{3})*$/.test(text.trim())) return positiveNumber(text.replace(/[,_]/g, ""));
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

export function addWorkerCommands(program: Command): void {
  listHostsInHelp(program);
  withTurnOptions(program.command("invoke"))
    .description("use an installed host as a plain model, with no tools")
    .argument("<host>", hostHelp)
    .argument("<prompt...>", "the prompt, or - for standard input")
    .option("--program <path>", "the host's executable, in place of the one on PATH")
    .option("--env <NAME=VALUE>", "a variable for the host alone; may be repeated", repeatable)
    .option("--max-output-tokens <tokens>", "the most that the model may write, where the host has such a cap", tokens)
    .option("--json", "print the content, the model and the usage as JSON")
    .action(async (host, words, flags) => (await turns()).invokeHost(host, words, flags));

  const worker = program.command("worker").description("agents that answer mail with no terminal open");
  withWorkerOptions(worker.command("add <name>"))
    .description("add a worker, and start the supervisor if need be")
    .option("--host <host>", hostHelp)
    .addOption(new Option("--acp <command>", "or any program that serves the Agent Client Protocol").conflicts("host"))
    .option("--cwd <folder>", "the folder that it works in", ".")
    .addOption(permissions().default("read"))
    .action(async (name, flags) => (await workers()).add(name, flags));
  withWorkerOptions(worker.command("update <name>"))
    .description("change a worker, which keeps its mail")
    .addOption(permissions())
    .option("--no-ask", "stop asking you")
    .option("--reset", "start a new conversation, and count its tokens from 0")
    .action(async (name, flags) => (await workers()).update(name, flags));
  worker
    .command("list")
    .description("list the workers, with their status and token use")
    .option("--json", "print JSON")
    .action(async (flags) => (await workers()).list(flags));
  worker
    .command("logs <name>")
    .description("print a worker's turns, token use and failures")
    .action(async (name) => (await workers()).logs(name));
  worker
    .command("remove <name>")
    .description("stop a worker, and delete its conversation and log")
    .hook("preAction", () => refuseInAgentShell("worker remove"))
    .action(async (name) => (await workers()).remove(name));

  const supervisor = program.command("supervisor").description("the process that runs the workers");
  supervisor
    .command("start")
    .description("start it, detached from this terminal")
    .option("--foreground", "run it here until Ctrl-C")
    .action(async (flags) => (await workers()).start(flags));
  supervisor
    .command("status")
    .description("say whether it runs")
    .option("--json", "print JSON")
    .action(async (flags) => (await workers()).status(flags));
  supervisor
    .command("stop")
    .description("stop it; unanswered mail waits")
    .action(async () => (await workers()).stop());

  withTurnOptions(program.command("sidecar"))
    .description("serve the Agent Client Protocol on standard input and output")
    .option("--host <host>", hostHelp, "model")
    .addOption(permissions().default("read"))
    .action(async (flags) => (await turns()).sidecar(flags));

  withTurnOptions(program.command("agent"))
    .description("run the built-in agent, which needs only an API key or a local model")
    .option("-p, --prompt <prompt>", "answer this, or - for standard input, and exit")
    .option("-c, --continue", "continue this folder's latest conversation")
    .addOption(new Option("-r, --resume <id>", "resume the session with this id or title").conflicts("continue"))
    .addOption(
      new Option("--sessions [text]", "list this folder's sessions, or those that hold the text").conflicts("prompt"),
    )
    .option("--name <name>", "its name on the bridge")
    .option(
      "--mode <mode>",
      "ask, accept-edits, plan or allow-all (default: ask in a terminal, else --permissions read)",
    )
    .addOption(permissions().conflicts("mode"))
    .option("--allow <rule>", 'run these calls without asking, such as "Bash(npm test:*)"', repeatable)
    .option("--deny <rule>", 'refuse these calls, such as "Read(.env)"', repeatable)
    .option("--trust", "use this project's hooks, plugins, servers and allow rules, for this run")
    .option("--thinking <budget>", "off, low, medium, high or a number of tokens")
    .option("--max-output-tokens <tokens>", "the most that one answer may hold", tokens)
    .option("--json", "with -p or --sessions, print JSON")
    .action(async (flags) => (await import("./agent.ts")).agent(flags));
}
