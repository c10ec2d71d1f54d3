import { printable } from "@bridge-harness/system";
import type { DialogAnswer, DialogRequest } from "./dialog.ts";

/** The whole request, fit to print. The model's own text stands behind a bar, so it cannot pass for ours. */
export function describeRequest(request: DialogRequest): string {
  const lines = [...linesOf(request), ...(request.note ? ["Note:", ...quoted(request.note)] : [])];
  return printable(lines.join("\n"));
}

function linesOf(request: DialogRequest): string[] {
  switch (request.kind) {
    case "command":
      return [`Run in ${oneLine(request.folder)}:`, ...quoted(request.command)];
    case "edit":
      return [`Change ${oneLine(request.file)}:`, ...quoted(request.diff)];
    case "tool":
      return [`Use ${oneLine(request.tool)}:`, ...quoted(request.input)];
    case "questions":
      return request.questions.flatMap(({ question, choices }) => [
        "Choose:",
        ...quoted(question),
        ...choices.map((choice, index) => `  ${index + 1}. ${oneLine(choice)}`),
      ]);
  }
}

/** How a request begins, for where there is room for one line. It is too little to approve by. */
export function gistOf(request: DialogRequest): string {
  switch (request.kind) {
    case "command":
      return `run ${request.command}`;
    case "edit":
      return `change ${request.file}`;
    case "tool":
      return `use ${request.tool} ${request.input}`;
    case "questions":
      return request.questions.map(({ question }) => question).join(" ");
  }
}

/** What a model is told of a refusal. */
export function refusalOf({ reason }: Extract<DialogAnswer, { decision: "deny" }>): string {
  return reason
    ? `Your user refused this: ${reason}`
    : "Your user refused this. Go on without it, or say why you cannot.";
}

/** For a host that gives the old text and the new, and no diff. */
export function replacementDiff(before: string, after: string): string {
  const marked = (sign: string, text: string): string[] => (text ? split(text).map((line) => sign + line) : []);
  return [...marked("-", before), ...marked("+", after)].join("\n");
}

/** The request for a tool of which nothing more is known. */
export function toolRequest(tool: string, input: unknown): DialogRequest {
  return { kind: "tool", tool, input: typeof input === "string" ? input : JSON.stringify(input ?? {}, null, 2) };
}

function quoted(text: string): string[] {
  return split(text).map((line) => `│ ${line}`);
}

function split(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function oneLine(text: string): string {
  return text.replace(/\r?\n/g, "␊");
}
