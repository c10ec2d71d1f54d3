import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { parseTypedJson } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import type { CallContext } from "./tool.ts";

export interface CellChange {
  readonly cell: number;
  readonly action: "replace" | "insert" | "delete";
  readonly source?: string;
  readonly type?: "code" | "markdown";
}

const lines = z.union([z.string(), z.array(z.string())]);
const output = z.looseObject({
  text: z.optional(lines),
  traceback: z.optional(z.array(z.string())),
  data: z.optional(z.looseObject({ "text/plain": z.optional(lines), "image/png": z.optional(lines) })),
});
const notebook = z.looseObject({
  cells: z.array(z.looseObject({ cell_type: z.string(), source: lines, outputs: z.optional(z.array(output)) })),
  nbformat_minor: z.optional(z.number()),
});
const joined = (text: string | string[] = "") => [text].flat().join("");
const mostImages = 10;

/** The file's own object, so that its keys keep their order when it is written back. */
function parse(text: string): z.infer<typeof notebook> {
  const json = parseTypedJson(text, "the notebook", [], "INVALID_INPUT");
  const isNotebook = (value: unknown): value is z.infer<typeof notebook> => notebook.safeParse(value).success;
  if (isNotebook(json)) return json;
  throw new Error("This is not a Jupyter notebook of format 4.");
}

export function renderNotebook(text: string, show: CallContext["show"]): string {
  const { cells } = parse(text);
  const images = cells.flatMap(({ outputs = [] }) => outputs).flatMap(({ data }) => joined(data?.["image/png"]) || []);
  for (const image of images.slice(0, mostImages)) show({ mimeType: "image/png", data: image.replace(/\s/g, "") });
  return cells
    .flatMap(({ cell_type, source, outputs = [] }, index) => [
      `[cell ${index + 1}: ${cell_type}]\n${joined(source)}`,
      ...outputs.map(({ text, traceback, data }) => {
        const printed = joined(text ?? traceback?.join("\n") ?? data?.["text/plain"]);
        return `[output]\n${stripVTControlCharacters(printed)}`;
      }),
    ])
    .join("\n");
}

export function editNotebook(text: string, { cell, action, source, type }: CellChange): string {
  const book = parse(text);
  const { cells, nbformat_minor = 0 } = book;
  if (cell > cells.length + (action === "insert" ? 1 : 0)) throw new Error(`The notebook has ${cells.length} cells.`);
  const [old] = action === "insert" ? [] : cells.splice(cell - 1, 1);
  if (action !== "delete") {
    if (source === undefined) throw new Error("Give the cell's `source`.");
    const cell_type = type ?? old?.cell_type ?? "code";
    const id = old?.id ?? createHash("sha256").update(text).update(source).digest("hex").slice(0, 8);
    cells.splice(cell - 1, 0, {
      ...(old?.cell_type === cell_type && old),
      cell_type,
      // Cells have ids from format 4.5 on.
      ...(nbformat_minor >= 5 && { id }),
      metadata: old?.metadata ?? {},
      ...(cell_type === "code" && { execution_count: null, outputs: [] }),
      source: source.split(/(?<=\n)/),
    });
  }
  return `${JSON.stringify(book, null, 1)}\n`;
}
