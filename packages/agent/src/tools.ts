import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { TurnTool } from "@bridge-harness/headless";
import * as z from "zod/mini";
import type { Workspace } from "./workspace.ts";

export function defineTool<Schema extends z.ZodMiniType>(
  name: string,
  description: string,
  schema: Schema,
  run: (input: z.infer<Schema>) => Promise<string>,
): TurnTool {
  return {
    name,
    description,
    inputSchema: z.toJSONSchema(schema, { target: "draft-7" }),
    async call(input) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      return run(parsed.data);
    },
  };
}

/** Named apart from the bridge's own `read`. */
export function projectTools(workspace: Workspace): TurnTool[] {
  const { files, root } = workspace;
  const readText = async (path: string) => {
    const bytes = Buffer.from(await files.readFileBuffer(posix.resolve(root, path)));
    if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text.`);
    return bytes.toString();
  };
  const write = async (path: string, text: string) => {
    const target = posix.resolve(root, path);
    if (!target.startsWith(`${root}/`)) throw new Error(`${path} is outside the project.`);
    await files.mkdir(posix.dirname(target), { recursive: true });
    await files.writeFile(target, text);
    return `Wrote ${path}.`;
  };
  const count = z.optional(z.number().check(z.minimum(1)));
  return [
    defineTool(
      "read_file",
      "Read a text file of the project, or `lines` lines of it starting at line `from`.",
      z.object({ path: z.string(), from: count, lines: count }),
      async ({ path, from = 1, lines = Number.POSITIVE_INFINITY }) =>
        (await readText(path))
          .split("\n")
          .slice(from - 1, from - 1 + lines)
          .join("\n"),
    ),
    defineTool(
      "search",
      "Find lines that match a regular expression, under `path` and in files that match `glob`.",
      z.object({ pattern: z.string(), path: z.optional(z.string()), glob: z.optional(z.string()) }),
      ({ pattern, path = ".", glob }) =>
        workspace.simulate("rg", ["-n", ...(glob ? ["-g", glob] : []), "-e", pattern, path.replace(/^-/, "./-")]),
    ),
    defineTool(
      "edit_file",
      "Replace the one occurrence of `old` in a file with `new`. Without `old`, write `new` as the whole file.",
      z.object({ path: z.string(), old: z.optional(z.string()), new: z.string() }),
      async ({ path, old, new: replacement }) => {
        if (!old) return write(path, replacement);
        const text = await readText(path);
        // A model writes LF, whatever the file has.
        const asInFile = (part: string) => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
        const parts = text.split(text.includes(old) ? old : asInFile(old));
        if (parts.length !== 2) throw new Error(`\`old\` occurs ${parts.length - 1} times in ${path}, not once.`);
        return write(path, parts.join(asInFile(replacement)));
      },
    ),
    defineTool(
      "shell",
      "Run a bash script in the project's folder.",
      z.object({ command: z.string() }),
      ({ command }) => workspace.shell(command),
    ),
  ];
}
