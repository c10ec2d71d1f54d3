import { isUtf8 } from "node:buffer";
import { relative, resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import * as z from "zod/mini";
import { free, toEdit, toRead } from "../permissions/needs.ts";
import type { Journal } from "../workspace/journal.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readDocument } from "./documents.ts";
import { editNotebook } from "./notebook.ts";
import { type AgentTool, type Call, defineTool } from "./tool.ts";

const count = z.optional(z.number().check(z.minimum(1)));
/** Claude Code's names for the arguments of its file tools, and ours. */
const ownNames = new Map(
  Object.entries({
    file_path: "path",
    notebook_path: "path",
    old_string: "old",
    new_string: "new",
    content: "new",
    new_source: "source",
    offset: "from",
    limit: "lines",
    replace_all: "all",
  }),
);
const fromHooks = (input: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(input).map(([key, value]) => [ownNames.get(key) ?? key, value]));

export function unifiedDiff(name: string, before: string, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, stripTrailingCr: true, timeout: 2000 };
  // Two long texts with little in common take too long to compare.
  const whole = () => `--- ${name}\n+++ ${name}\n${after.replace(/^/gm, "+")}`;
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, options) ?? whole();
}

/** Named apart from the bridge's own `read`. */
export function fileTools(workspace: Workspace, journal?: Journal): AgentTool[] {
  const { root } = workspace;

  /** `rewrite` is given undefined if there is no such text file. */
  function edit(path: string, rewrite: (text: string | undefined) => string): Call {
    const file = resolve(root, path);
    const present = async () => {
      const bytes = await workspace.read(file).catch(() => undefined);
      return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
    };
    return {
      file,
      question: "Make this edit?",
      detail: toEdit(root, path).subject,
      needs: [toEdit(root, path), free(toRead(root, path))],
      async diff() {
        const before = await present();
        try {
          return unifiedDiff(relative(root, file), before ?? "", rewrite(before));
        } catch (error) {
          // Why an edit does not fit tells of the file, which the model has yet to be allowed to read.
          if (toRead(root, path).effect === "look") return "";
          throw error;
        }
      },
      async run() {
        const text = rewrite(await present());
        const write = () => workspace.write(file, text);
        await (journal ? journal.record(file, write) : write());
        return `Wrote ${path}.`;
      },
    };
  }

  return [
    defineTool({
      name: "read_file",
      ruleName: "Read",
      description: "Read a text file, an image, a PDF or a notebook, or `lines` lines of it starting at line `from`.",
      input: z.object({ path: z.string(), from: count, lines: count }),
      fromHooks,
      prepare: ({ path, from = 1, lines }) => ({
        question: "Read this file?",
        detail: toRead(root, path).subject,
        needs: [toRead(root, path)],
        file: resolve(root, path),
        forHooks: {
          input: { file_path: resolve(root, path), offset: from, limit: lines },
          response: (content) => ({ type: "text", file: { filePath: resolve(root, path), content, startLine: from } }),
        },
        async run({ show }) {
          const text = await readDocument(path, await workspace.read(resolve(root, path)), show);
          return text
            .split("\n")
            .slice(from - 1, lines && from - 1 + lines)
            .join("\n");
        },
      }),
    }),
    defineTool({
      name: "search",
      ruleName: "Read",
      description:
        "Find lines that match a regular expression, under `path` and in files that match `glob`. Without `pattern`, list the files.",
      input: z.object({ pattern: z.optional(z.string()), path: z.optional(z.string()), glob: z.optional(z.string()) }),
      prepare: ({ pattern, path = ".", glob }) => ({
        needs: [free(toRead(root, path))],
        forHooks: pattern
          ? { name: "Grep", input: { pattern, path, glob } }
          : { name: "Glob", input: { pattern: glob, path } },
        run: () =>
          workspace.simulate("rg", [
            ...(glob ? ["-g", glob] : []),
            ...(pattern ? ["-n", "-e", pattern] : ["--files"]),
            path.replace(/^-/, "./-"),
          ]),
      }),
    }),
    defineTool({
      name: "edit_file",
      ruleName: "Edit",
      description:
        "Replace the one occurrence of `old` in a file with `new`, or with `all` every one. Without `old`, write `new` as the whole file.",
      input: z.object({ path: z.string(), old: z.optional(z.string()), new: z.string(), all: z.optional(z.boolean()) }),
      fromHooks,
      prepare: ({ path, old, new: replacement, all }) => ({
        ...edit(path, (text) => (old ? replaced(existing(text, path), old, replacement, all) : replacement)),
        forHooks: old
          ? {
              name: "Edit",
              input: { file_path: resolve(root, path), old_string: old, new_string: replacement, replace_all: all },
              response: () => ({ filePath: resolve(root, path), oldString: old, newString: replacement }),
            }
          : {
              name: "Write",
              input: { file_path: resolve(root, path), content: replacement },
              response: () => ({ filePath: resolve(root, path), content: replacement }),
            },
      }),
    }),
    defineTool({
      name: "edit_notebook",
      ruleName: "Edit",
      description: "Replace a cell of a Jupyter notebook, insert one at that place, or delete it. Cells count from 1.",
      input: z.object({
        path: z.string(),
        cell: z.int().check(z.minimum(1)),
        action: z.enum(["replace", "insert", "delete"]),
        source: z.optional(z.string()),
        type: z.optional(z.enum(["code", "markdown"])),
      }),
      fromHooks,
      prepare: ({ path, source, ...change }) => ({
        ...edit(path, (text) => editNotebook(existing(text, path), { ...change, source })),
        forHooks: {
          name: "NotebookEdit",
          input: { ...change, notebook_path: resolve(root, path), new_source: source },
        },
      }),
    }),
  ];
}

function existing(text: string | undefined, path: string): string {
  if (text === undefined) throw new Error(`${path} is missing, or is not UTF-8 text.`);
  return text;
}

function replaced(text: string, old: string, replacement: string, all = false): string {
  // A model writes LF, whatever the file has.
  const asInFile = (part: string) => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
  const parts = text.split(text.includes(old) ? old : asInFile(old));
  if (parts.length < 2 || (parts.length > 2 && !all))
    throw new Error(`\`old\` occurs ${parts.length - 1} times, not once.`);
  return parts.join(asInFile(replacement));
}
