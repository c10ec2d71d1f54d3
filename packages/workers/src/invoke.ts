import { resolve } from "node:path";
import {
  type Environment,
  type Headless,
  type TurnResult,
  type Usage,
  withScratchFolder,
} from "@bridge-harness/headless";
import { runTurn } from "./turn.ts";

export interface InvokeOptions {
  /** As the host names it. Default: the host's own choice. */
  readonly model?: string;
  readonly system?: string;
  /** The path of the host's executable. Default: the one on `PATH`. */
  readonly program?: string;
  /** The most that the model may write in answer to one request. A host with no such setting is refused. */
  readonly maxOutputTokens?: number;
  /** Default: 600. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
  /** Default: this process's. */
  readonly env?: Environment;
}

export interface InvokeResult {
  readonly content: string;
  readonly model: string;
  readonly usage: Usage;
  readonly stopReason?: TurnResult["stopReason"];
}

/** Uses a host as a plain model: one call, with no tools, in an empty folder. */
export function invoke(backend: Headless, prompt: string, options: InvokeOptions = {}): Promise<InvokeResult> {
  return withScratchFolder(async (cwd) => {
    const { content, model, usage, stopReason } = await runTurn(backend, {
      ...options,
      prompt,
      // The host runs in another folder.
      program: options.program === undefined ? undefined : resolve(options.program),
      // A host's own system prompt describes tools that it does not have here.
      system: options.system || "You are a helpful assistant.",
      permissions: "none",
      cwd,
      env: options.env ?? process.env,
    });
    return { content, model, usage, ...(stopReason && { stopReason }) };
  });
}
