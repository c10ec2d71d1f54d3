import { resolve } from "node:path";
import { type DialogRequest, toolRequest } from "@bridge-harness/kit";
import * as z from "zod/mini";

const Shell = z.object({ command: z.string(), workdir: z.optional(z.string()) });
const OneFile = z.object({ filepath: z.string(), diff: z.string() });
const Files = z.object({ files: z.array(z.object({ file: z.string(), patch: z.string() })).check(z.minLength(1)) });

export const noForms = "OpenCode 2 gives a plugin no way to answer a question.";

/** A permission that either version of OpenCode asks for. */
export interface Permission {
  readonly action: string;
  /** For a command these are only its parts, without what joins and redirects them. */
  readonly resources: readonly string[];
  readonly metadata?: unknown;
  /** Of the call that asks. */
  readonly input?: unknown;
}

export function requestOf({ action, resources, metadata, input }: Permission, directory: string): DialogRequest {
  const shell = Shell.safeParse(input).data;
  if (shell) {
    const note = ["bash", "shell"].includes(action) ? undefined : `It asks for ${action}: ${resources.join(", ")}`;
    return { kind: "command", command: shell.command, folder: resolve(directory, shell.workdir ?? ""), note };
  }
  const one = OneFile.safeParse(metadata).data;
  const files = one ? [{ file: one.filepath, patch: one.diff }] : Files.safeParse(metadata).data?.files;
  if (!files) return toolRequest(action, { resources, input, metadata });
  return {
    kind: "edit",
    file: files.map(({ file }) => file).join(", "),
    diff: files.map(({ patch }) => patch).join("\n"),
  };
}

/** The inputs of the latest tool calls. A permission names its call only by id. */
export class Calls {
  readonly #inputs = new Map<string, unknown>();

  began(id: string, input: unknown): void {
    this.#inputs.set(id, input);
    for (const old of [...this.#inputs.keys()].slice(0, -64)) this.#inputs.delete(old);
  }

  inputOf(id: string | undefined): unknown {
    return this.#inputs.get(id ?? "");
  }
}
