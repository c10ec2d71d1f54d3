import type { Shares } from "@bridge-harness/share";
import type { Command } from "commander";
import { positiveNumber, textOf } from "../input.ts";
import { print, printJson, warn } from "../output.ts";
import { refuseInAgentShell } from "../session.ts";
import { describeShare, sharesOfHome } from "../shares.ts";

interface Flags {
  json?: boolean;
  via: string;
  as?: string;
  hours?: number;
  closingWords?: boolean;
}

const decisions = {
  allow: ["allowed", "let a member's mail reach and wake your agents, held mail included"],
  hold: ["held", "keep a member's mail from your agents until you allow it"],
  refuse: ["refused", "turn a member's mail away, held mail included, and tell its senders"],
} as const;

export function addShareCommands(program: Command): void {
  const share = program.command("share").description("work with a colleague's agents on this repository");
  const add = (usage: string, description: string): Command =>
    share.command(usage).description(description).option("--json", "print JSON");

  add("create", "share this repository over a relay, which can neither read nor forge its mail")
    .requiredOption("--via <url>", "the relay: a NATS or MQTT server, or one that `broker serve` runs")
    .option("--as <name>", "your name in the share; by default your user name")
    .action(async ({ via, as, json }: Flags) => {
      const status = await (await open("create")).create(via, as);
      const next = "Invite a colleague with `bridge-harness share invite NAME`.";
      await (json ? printJson(status) : print(`${describeShare(status)}\n${next}`));
    });

  add("invite <name>", "name a colleague, and print a code that works once")
    .option("--hours <hours>", "how long the code lasts; 24 by default, and at most", positiveNumber)
    .action(async (name: string, { hours, json }: Flags) => {
      const invitation = await (await open("invite")).invite(name, hours && hours * 3_600_000);
      if (json) return printJson(invitation);
      const until = new Date(invitation.expiresAt).toLocaleString("sv");
      warn(`Send this code privately: it holds what is needed to reach the relay, and works once, until ${until}.`);
      warn("In their clone, your colleague runs `bridge-harness share join` and pastes it.");
      await print(invitation.code);
    });

  add(
    "join [code...]",
    "join a share with this repository; without a code, or with -, it is read from standard input",
  ).action(async (words: string[], { json }: Flags) => {
    const shares = await open("join");
    const code = words.join(" ");
    const status = await shares.join(code && code !== "-" ? code : await codeFromInput());
    const creator = status.members.find((member) => member.creator)?.name;
    const next = creator
      ? `Compare fingerprints with ${creator}. Their mail is held until you run \`bridge-harness share allow ${creator}\`.`
      : "The creator's machine has not answered yet. You are let in as soon as it does, if the code is still good.";
    await (json ? printJson(status) : print(`${describeShare(status)}\n${next}`));
  });

  for (const [verb, [standing, description]] of Object.entries(decisions)) {
    const command = add(`${verb} <name>`, description).action(async (name: string, { closingWords, json }: Flags) => {
      const status = await (await open(verb)).decide(name, standing, closingWords);
      await (json ? printJson(status) : print(describeShare(status)));
    });
    if (verb !== "allow") continue;
    command.option(
      "--closing-words",
      "also send them a turn's closing words and a provider's error, in place of a reply",
    );
    command.option("--no-closing-words", "stop that");
  }

  add("revoke <name>", "remove a member, or withdraw their invitation").action(
    async (name: string, { json }: Flags) => {
      const announced = await (await open("revoke")).revoke(name);
      const rest = announced ? "" : " The relay and the other members are told as soon as the relay can be reached.";
      await (json ? printJson({ revoked: true, announced }) : print(`${name} is revoked.${rest}`));
    },
  );

  add("status", "show each share's link, members and fingerprints").action(async ({ json }: Flags) => {
    const all = await sharesOfHome();
    const none = "Nothing is shared. Start with `bridge-harness share create --via URL`.";
    await (json ? printJson(all) : print(all.map(describeShare).join("\n\n") || none));
  });

  add("leave", "stop sharing this repository; if you created the share, it ends for everyone").action(
    async ({ json }: Flags) => {
      const { root, state } = await (await open("leave")).leave();
      const untold = state === "down" ? " The relay was out of reach, so the others may not have been told." : "";
      await (json ? printJson({ left: root }) : print(`${root} is no longer shared.${untold}`));
    },
  );
}

async function open(verb: string): Promise<Shares> {
  await refuseInAgentShell(`share ${verb}`);
  return new (await import("@bridge-harness/share")).Shares(process.env, process.cwd());
}

/** At a terminal it takes lines until the code is whole or one is empty, and elsewhere all that comes. */
async function codeFromInput(): Promise<string> {
  const { isPartOfCode, longestCode } = await import("@bridge-harness/share");
  if (!process.stdin.isTTY) return textOf(["-"], longestCode);
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: "" });
  warn("Paste the code, and press Enter. An empty line ends one that is not whole.");
  const lines: string[] = [];
  for await (const line of terminal) {
    lines.push(line);
    if (line.trim() === "" || !isPartOfCode(lines.join("\n"))) break;
  }
  terminal.close();
  return lines.join("\n");
}
