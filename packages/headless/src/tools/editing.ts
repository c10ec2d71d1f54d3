import { isUtf8 } from "node:buffer";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { BridgeError, quote } from "@bridge-harness/system";
import { readIfThere, rewriteFile } from "@bridge-harness/system/files";
import * as z from "zod/mini";
import type { TurnTool } from "../backend.ts";
import { defineTool } from "./define.ts";
import { type Project, refusal } from "./project.ts";
import { textFile } from "./reading.ts";

export function editingTools(project: Project): TurnTool[] {
  let last: Promise<unknown> = Promise.resolve();

  /** `next` gives the file's new text, or none to delete it. Hosts make several calls at once, so they take turns. */
  function change(typed: string, next: (path: string) => Promise<string | undefined>): Promise<string> {
    const changed = last.then(async () => {
      const path = await project.toChange(typed);
      const text = await next(path);
      if (basename(path).toLowerCase() === ".gitignore" && reveals(readIfThere(path) ?? "", text ?? "")) {
        throw refusal(typed, "may only gain lines that ignore more");
      }
      if (text === undefined) await rm(path);
      else await mkdir(dirname(path), { recursive: true }).then(() => rewriteFile(path, text));
      return `${text === undefined ? "Deleted" : "Saved"} ${project.nameOf(path)}.`;
    });
    last = Promise.allSettled([changed]);
    return changed;
  }

  const path = z.string();
  return [
    defineTool("project_write_file", "Create a file, or replace all of one.", { path, content: z.string() }, (input) =>
      change(input.path, async () => input.content),
    ),
    defineTool(
      "project_edit_file",
      "Replace old_text, which must be in the file exactly once, with new_text.",
      { path, old_text: z.string(), new_text: z.string() },
      (input) => change(input.path, (file) => edited(file, input.old_text, input.new_text)),
    ),
    defineTool("project_delete_file", "Delete a file.", { path }, (input) => change(input.path, async () => undefined)),
  ];
}

async function edited(path: string, old: string, replacement: string): Promise<string> {
  const bytes = await textFile(path);
  const name = quote(basename(path));
  if (!isUtf8(bytes)) throw new BridgeError("INVALID_INPUT", `${name} is not UTF-8, so an edit would damage it.`);
  const text = bytes.toString();
  const hasOnlyCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const spelled = (typed: string): string => (hasOnlyCrlf ? typed.replace(/\r?\n/g, "\r\n") : typed);
  const pieces = old ? text.split(spelled(old)) : [text];
  if (pieces.length === 2) return pieces.join(spelled(replacement));
  const cause = `old_text is in ${name} ${pieces.length - 1} times`;
  throw new BridgeError("INVALID_INPUT", `${cause}. Read the file, and give text that is there once.`);
}

/** Whether a new `.gitignore` could make an ignored file readable. */
function reveals(before: string, after: string): boolean {
  const kept = before.trimEnd();
  const added = after.slice(kept.length);
  return !after.startsWith(kept) || (kept !== "" && /^[^\r\n]/.test(added)) || /^\uFEFF?!/m.test(added);
}
