import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { BridgeError } from "@bridge-harness/core";
import type { Definition } from "../config/definitions.ts";
import { fillerOf } from "../config/placeholders.ts";
import { inlineScript, scriptsIn } from "../config/trust.ts";
import { perform } from "../loop/calls.ts";
import { adopt, type Run, variablesOf } from "../loop/run.ts";
import { allowRules } from "../setup/layers.ts";
import type { AgentTool } from "../tools/tool.ts";

const mention = /(?<!\S)@([\w./-]{0,200}\w)/g;

/**
 * A Markdown command's text, with its arguments, the output of its `` !`scripts` `` and the `@files` that it names.
 * Scripts and files pass the gate as the model's own calls do.
 */
export async function expand(
  { definition, args, trusted }: { definition: Definition; args: string; trusted: boolean },
  run: Run,
  tools: readonly AgentTool[],
): Promise<string> {
  const { name, body, file, allowedTools } = definition;
  const { places } = run.setup;
  if (!trusted && scriptsIn(definition).length > 0) {
    throw new BridgeError(
      "NOT_ALLOWED",
      `/${name} runs a script, and this folder is not trusted. Use /trust or --trust.`,
    );
  }
  const variables = variablesOf(run);
  const problems: string[] = [];
  if (trusted)
    run.gate.lent = allowRules(allowedTools.map(fillerOf(definition, "", variables).fill), places, file, problems);
  for (const text of problems) run.emit({ type: "notice", text });
  adopt(run, definition);
  async function call(toolName: string, input: object): Promise<string> {
    const images: object[] = [];
    const { text } = await perform(run, tools, { toolCallId: randomUUID(), toolName, input }, (image) =>
      images.push(image),
    );
    return images.length > 0 ? "[It holds an image. Open it with read_file.]" : text;
  }

  // Split first, so that no argument and no output is taken for a script.
  const { fill, rest } = fillerOf(definition, args, variables);
  const pieces = body.split(inlineScript).map(fill);
  const files = pieces.flatMap((piece, index) =>
    index % 2 ? [] : [...piece.matchAll(mention)].map(([, path = ""]) => path),
  );
  let text = "";
  for (const [index, piece] of pieces.entries()) text += index % 2 ? await call("shell", { command: piece }) : piece;
  text += rest;
  if (file.endsWith("SKILL.md")) text += `\n\nThis skill's files are in ${dirname(file)}. Open them with read_skill.`;
  for (const path of new Set(files)) {
    if (!statSync(resolve(places.cwd, path), { throwIfNoEntry: false })?.isFile()) continue;
    text += `\n\n${path}:\n${await call("read_file", { path })}`;
  }
  return text;
}
