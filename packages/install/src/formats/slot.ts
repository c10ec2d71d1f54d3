import type { Json } from "../change.ts";

/** One spot in a file's text. Writing and removing return the new text, in which every other byte is as it was. */
export interface Slot {
  /** Undefined if the spot is empty. */
  readonly value: Json | undefined;
  write(value: Json): string;
  remove(): string;
}
