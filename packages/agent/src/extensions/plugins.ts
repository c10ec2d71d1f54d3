import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { aborted } from "node:util";
import { describeIssue } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { namesIn, readText } from "../config/files.ts";
import { type AgentTool, lentTool } from "../tools/tool.ts";
import { type Hook, hookEvent, hookEvents } from "./hooks.ts";

export interface PluginCommand {
  readonly name: string;
  readonly description: string;
  /** Text to show to the person, or a prompt for the model. */
  run(args: string): Promise<string | { readonly prompt: string }>;
}

export interface Plugin {
  readonly file: string;
  readonly tools: readonly AgentTool[];
  readonly commands: readonly PluginCommand[];
  readonly hooks: readonly Hook[];
  readonly prompt: string | undefined;
}

const callable = z.custom<(...args: unknown[]) => unknown>((value) => typeof value === "function");
const named = <T extends z.ZodMiniType>(value: T) =>
  z.optional(z.record(z.string().check(z.regex(/^[\w-]{1,64}$/)), value));
const exported = z.strictObject({
  tools: named(
    z.strictObject({
      description: z.string(),
      inputSchema: z.optional(z.record(z.string(), z.unknown())),
      readOnly: z.optional(z.boolean()),
      run: callable,
    }),
  ),
  commands: named(z.strictObject({ description: z.string(), run: callable })),
  hooks: named(callable),
  prompt: z.optional(z.string()),
});
const prompting = z.object({ prompt: z.string() });

/** Reads them, and runs nothing. */
export async function findPlugins(folder: string): Promise<{ file: string; source: string }[]> {
  const names = (await namesIn(join(folder, "plugins"))).filter((name) => /\.[cm]?js$/i.test(name));
  const files = names.map((name) => join(folder, "plugins", name));
  return Promise.all(files.map(async (file) => ({ file, source: (await readText(file)) ?? "" })));
}

/** A plugin's default export is an object, or a function that is given the project's folder and returns one. */
export async function loadPlugin(file: string, root: string): Promise<Plugin> {
  const { default: given }: { default?: unknown } = await import(pathToFileURL(file).href);
  const parsed = exported.safeParse(typeof given === "function" ? await given({ root }) : given);
  if (!parsed.success) throw new Error(`in its default export, ${describeIssue(parsed.error)}.`);
  const { tools = {}, commands = {}, hooks = {}, prompt } = parsed.data;
  return {
    file,
    prompt,
    tools: Object.entries(tools).map(([name, { description, inputSchema, readOnly, run }]) =>
      lentTool(
        {
          name,
          description,
          inputSchema: inputSchema ?? { type: "object", properties: {} },
          call: async (input, signal) => textOf(await untilAborted(run(input, { signal }), signal)),
        },
        readOnly ? "none" : "act",
      ),
    ),
    commands: Object.entries(commands).map(([name, { description, run }]) => ({
      name,
      description,
      async run(args) {
        const result = await run(args);
        return prompting.safeParse(result).data ?? textOf(result);
      },
    })),
    hooks: Object.entries(hooks).map(([name, run]) => {
      const event = hookEvent(name);
      if (!event) throw new Error(`"${name}" is not an event. Use ${hookEvents.join(", ")}.`);
      return { event, label: file, run: async (input, { signal }) => untilAborted(run(input, { signal }), signal) };
    }),
  };
}

/** A plugin that ignores the signal must not keep the turn from ending. */
function untilAborted(work: unknown, signal: AbortSignal): Promise<unknown> {
  return Promise.race([work, aborted(signal, signal).then(() => signal.throwIfAborted())]);
}

function textOf(result: unknown): string {
  return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
}
