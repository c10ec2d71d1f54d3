import { join } from "node:path";

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

/** Something that must be in a file. The file, its folders and the keys on the way are made if they are missing. */
export type Change = {
  readonly path: string;
  /** The bridge works without it, so a different value of the person's own stays and is no error. */
  readonly optional?: boolean;
} & (
  | { readonly kind: "file"; readonly value: string }
  /** A key in a JSON or JSONC file, or a table or key in a TOML file. */
  | { readonly kind: "json" | "toml"; readonly at: readonly string[]; readonly value: Json }
  /** One item of a JSON array. An object is known by its `name` if it has one, and anything else by its value. */
  | { readonly kind: "json-item"; readonly at: readonly string[]; readonly value: Json }
  /** A passage of Markdown, between comments that carry its name. */
  | { readonly kind: "block"; readonly name: string; readonly value: string }
);

/** Whole files under one folder, by relative path. What is not a string is written as JSON. */
export function folderOf(folder: string, files: Readonly<Record<string, Json>>): Change[] {
  return Object.entries(files).map(([name, content]) => ({
    kind: "file",
    path: join(folder, name),
    value: typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
  }));
}

export function isTable(value: unknown): value is { readonly [key: string]: Json | undefined } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function itemKey(item: unknown): string {
  return JSON.stringify(isTable(item) && typeof item.name === "string" ? { name: item.name } : item);
}

/** Equal for two changes that claim the same spot, whatever they put there. */
export function spotOf(change: Change): string {
  const within = "at" in change ? change.at : "name" in change ? change.name : "";
  return JSON.stringify([change.path, change.kind, within, change.kind === "json-item" && itemKey(change.value)]);
}

/** What the change is within its file, for people. Empty for a whole file. */
export function labelOf(change: Change): string {
  if (change.kind === "file") return "";
  if (change.kind === "block") return `the ${change.name} block`;
  if (change.kind !== "json-item") return change.at.join(".");
  const name = isTable(change.value) ? change.value.name : change.value;
  return `${typeof name === "string" ? name : "an item"} in ${change.at.join(".") || "the list"}`;
}

/** Whether `found` is still `ours`. Hosts add keys of their own to an entry, and editors change line endings. */
export function matches(found: unknown, ours: unknown): boolean {
  if (typeof found === "string" && typeof ours === "string") {
    return found.replaceAll("\r\n", "\n") === ours.replaceAll("\r\n", "\n");
  }
  if (Array.isArray(found) && Array.isArray(ours)) {
    return found.length === ours.length && ours.every((item, index) => matches(found[index], item));
  }
  if (isTable(found) && isTable(ours)) return Object.entries(ours).every(([key, value]) => matches(found[key], value));
  return found === ours;
}
