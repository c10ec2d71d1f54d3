import { BridgeError } from "@bridge-harness/core";
import { type AgentOptions, answerOnce, chat, describeSessions, findSessions } from "@bridge-harness/model/command";
import { cutShort } from "@bridge-harness/workers";
import { exitCodes } from "../exit-codes.ts";
import { print, printJson } from "../output.ts";
import { promptOf, type TurnFlags, turnOptions } from "./workers-turns.ts";

interface AgentFlags extends TurnFlags, Omit<AgentOptions, "cwd" | "env" | "signal"> {
  readonly prompt?: string;
  readonly sessions?: string | true;
  readonly json?: boolean;
}

export async function agent({ prompt, sessions, json, ...flags }: AgentFlags): Promise<void> {
  const text = prompt === undefined ? undefined : await promptOf([prompt]);
  const options = { ...flags, ...turnOptions(flags), cwd: process.cwd() };
  if (sessions !== undefined) {
    const found = await findSessions(options, sessions === true ? "" : sessions);
    await (json ? printJson(found) : print(describeSessions(found)));
  } else if (text !== undefined) {
    const result = await answerOnce(text, options);
    await (json ? printJson(result) : print(result.content));
    if (result.stopReason) throw new BridgeError("TURN_FAILED", cutShort(result.stopReason));
  } else if (json) {
    throw new BridgeError("INVALID_INPUT", "--json needs a prompt. Add -p.");
  } else if (!(await chat(options))) {
    process.exitCode = exitCodes.failed;
  }
}
