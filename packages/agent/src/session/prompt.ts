import { BridgeError } from "@bridge-harness/core";
import type { Definition } from "../config/definitions.ts";
import type { Run } from "../loop/run.ts";
import type { AgentTool } from "../tools/tool.ts";
import { expand } from "./expand.ts";

/** What starts a turn. */
export interface Prompt {
  /** As it was typed, or mail in its frame. */
  readonly text: string;
  /** The Markdown command or skill that `text` names. */
  readonly command?: { readonly definition: Definition; readonly args: string; readonly trusted: boolean };
  /** It is not the person's, so the hooks on their prompts pass it by. */
  readonly isMail?: boolean;
  /** Gives mail that has come since the model's last request. */
  interject?(): Promise<string | undefined>;
  /** If given, the conversation is saved at each step, and this is called after. */
  onSaved?(): void;
}

/** The text that the model is sent. It takes the `notes`, once no hook can refuse the prompt any more. */
export async function compose(prompt: Prompt, notes: string[], run: Run, tools: readonly AgentTool[]): Promise<string> {
  const { text, command, isMail } = prompt;
  const said = isMail ? undefined : await run.hooks.fire("UserPromptSubmit", { input: { prompt: text } }, run.signal);
  if (said?.block) throw new BridgeError("STOPPED_BY_HOOK", `a hook refused the prompt: ${said.block}`);
  const body = command ? await expand(command, run, tools) : text;
  return [...notes.splice(0), body, ...(said?.context ?? [])].join("\n\n");
}
