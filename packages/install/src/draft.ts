import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname, sep } from "node:path";
import { BridgeError, messageOf } from "@bridge-harness/core";
import { rewriteFile } from "@bridge-harness/system/files";
import { checkNesting } from "@bridge-harness/system/json";
import type { Change } from "./change.ts";
import { jsonItemSlot, jsonSlot } from "./formats/jsonc.ts";
import { blockSlot } from "./formats/markdown.ts";
import type { Slot } from "./formats/slot.ts";
import { tomlSlot } from "./formats/toml.ts";

interface DraftFile {
  readonly path: string;
  readonly bom: string;
  readonly original: string | undefined;
  text: string | undefined;
}

/** Edits to several files, held in memory so that one bad file leaves all of them untouched. */
export class Draft {
  readonly #files = new Map<string, DraftFile>();

  /** Undefined if there is no such file. */
  text(path: string): string | undefined {
    return this.#open(path).text;
  }

  /** Undefined deletes the file. */
  setText(path: string, text: string | undefined): void {
    this.#open(path).text = text;
  }

  read(change: Change): Slot["value"] {
    return change.kind === "file" ? this.text(change.path) : this.#use(change, (slot) => slot.value);
  }

  /** Undefined empties the spot. */
  write(change: Change, value: Slot["value"]): void {
    const edited =
      change.kind === "file"
        ? value?.toString()
        : this.#use(change, (slot) => (value === undefined ? slot.remove() : slot.write(value)));
    this.setText(change.path, edited);
  }

  assertWritable(): void {
    for (const { path, original } of this.#changed()) {
      // A file is replaced by a rename, which its own mode would not stop.
      const target = original === undefined ? path : realpathSync(path);
      const folder = ancestors(target).find(existsSync) ?? target;
      const locked = [...(original === undefined ? [] : [target]), folder].find((each) => !isWritable(each));
      if (locked === undefined) continue;
      const cause = locked === target ? "is read-only" : `is in the read-only folder ${locked}`;
      throw new BridgeError("READ_ONLY_FILE", `${path} ${cause}. Nothing was changed. Make it writable and try again.`);
    }
  }

  /** Each file is replaced at once, behind its link if it has one, and keeps its mode and owner. */
  async save(): Promise<void> {
    for (const { path, bom, text } of this.#changed()) {
      if (text === undefined) await rm(path, { force: true });
      else await mkdir(dirname(path), { recursive: true }).then(() => rewriteFile(path, bom + text));
    }
  }

  #changed(): DraftFile[] {
    return [...this.#files.values()].filter((file) => file.text !== file.original);
  }

  #open(path: string): DraftFile {
    const key = existsSync(path) ? realpathSync(path) : path;
    const file = this.#files.get(key) ?? load(path);
    this.#files.set(key, file);
    return file;
  }

  #use<T>(change: Exclude<Change, { kind: "file" }>, use: (slot: Slot) => T): T {
    const text = this.text(change.path) ?? "";
    try {
      if (change.kind === "block") return use(blockSlot(text, change.name));
      if (change.kind === "toml") return use(tomlSlot(text, change.at, change.path));
      checkNesting(text, change.path);
      if (change.kind === "json-item") return use(jsonItemSlot(text, change.at, change.value));
      return use(jsonSlot(text, change.at));
    } catch (error) {
      throw error instanceof SyntaxError ? unusable(change.path, error.message) : error;
    }
  }
}

/** The folders above a path, nearest first. */
export function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestors(parent)];
}

export function isWithin(path: string, container: string): boolean {
  return path === container || path.startsWith(container + sep);
}

function load(path: string): DraftFile {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return { path, bom: "", original: undefined, text: undefined };
    if (!existsSync(path)) throw new Error("it is a link to a file that does not exist");
    const content = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    const bom = content.startsWith("\uFEFF") ? "\uFEFF" : "";
    const text = content.slice(bom.length);
    return { path, bom, original: text, text };
  } catch (error) {
    throw unusable(path, messageOf(error));
  }
}

function unusable(path: string, cause: string): BridgeError {
  return new BridgeError("UNUSABLE_FILE", `${path}: ${cause}. Nothing was changed. Correct the file and try again.`);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    // Root may write anything, but a mode without the write bit still says "leave this alone".
    return (statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}
