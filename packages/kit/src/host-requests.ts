import { type DialogRequest, replacementDiff } from "@bridge-harness/core/internal";
import * as z from "zod/mini";

const Questions = z.object({
  questions: z.array(
    z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).check(z.minLength(1)) }),
  ),
});
const Write = z.object({ file_path: z.string(), content: z.string() });
const Edit = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.optional(z.boolean()),
});

/** Reads `{questions: [{question, options: [{label}]}]}`, the input that most hosts give their tool for asking. */
export function questionsRequest(input: unknown): Extract<DialogRequest, { kind: "questions" }> | undefined {
  const questions = Questions.safeParse(input).data?.questions.map(({ question, options }) => ({
    question,
    choices: options.map(({ label }) => label),
  }));
  return questions && { kind: "questions", questions };
}

/** Reads `{file_path, content}` and `{file_path, old_string, new_string}`, the inputs of several hosts' file tools. */
export function editRequest(input: unknown): DialogRequest | undefined {
  const edit = Edit.safeParse(input).data;
  if (edit) {
    const note = edit.replace_all ? "Every occurrence is replaced." : undefined;
    return { kind: "edit", file: edit.file_path, diff: replacementDiff(edit.old_string, edit.new_string), note };
  }
  const write = Write.safeParse(input).data;
  const note = "This becomes the whole file.";
  return write && { kind: "edit", file: write.file_path, diff: replacementDiff("", write.content), note };
}
