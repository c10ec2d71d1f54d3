import { homedir } from "node:os";
import { BridgeError, isWindows, messageOf, quote } from "@bridge-harness/system";
import type { Headless } from "../backend.ts";
import { acpHeadless } from "./headless.ts";

/** What the roster shows as the host of an agent that has no adapter. */
export const anyAgentName = "acp";

/** The agent that a person's command starts. The command is split into words as a shell would, and run by none. */
export async function anyAgent(typed: string): Promise<Headless> {
  return acpHeadless({ name: anyAgentName, command: await splitCommand(typed) });
}

async function splitCommand(typed: string): Promise<string[]> {
  const { split } = await import("shlex");
  const refusal = (cause: string) => new BridgeError("INVALID_INPUT", `${quote(typed)} is no command: ${cause}.`);
  let words: string[];
  try {
    words = split(isWindows ? typed.replaceAll("\\", "\\\\") : typed);
  } catch (error) {
    throw refusal(messageOf(error));
  }
  if (!words[0]) throw refusal("it names no program");
  if (/^\w+=/.test(words[0])) throw refusal("no shell runs it. Put `env` before its variables");
  return words.map((word) => word.replace(/^~(?=[\\/])/, () => homedir()));
}
