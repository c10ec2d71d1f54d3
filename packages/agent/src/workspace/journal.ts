import { readFile, rm, writeFile } from "node:fs/promises";
import { ifMissing } from "../config/files.ts";
import { realPath } from "../permissions/needs.ts";

interface Change {
  /** Undefined if there was no such file. */
  readonly before: Buffer | undefined;
  readonly after: Buffer;
  /** Someone else changed the file between two of the turn's edits. */
  readonly isMixed: boolean;
}

const keptTurns = 50;
const contentOf = (path: string) => readFile(path).catch(ifMissing);

/** What the edit tools did to files on disk, turn by turn, so that it can be undone. */
export class Journal {
  readonly #turns: Map<string, Change>[] = [];
  #open: Map<string, Change> | undefined;

  beginTurn(): void {
    this.#open = undefined;
  }

  async record(named: string, write: () => Promise<void>): Promise<void> {
    const path = realPath(named);
    const before = await contentOf(path);
    await write();
    const after = await contentOf(path);
    if (!after || before?.equals(after)) return;
    if (!this.#open) {
      this.#open = new Map();
      if (this.#turns.push(this.#open) > keptTurns) this.#turns.shift();
    }
    const earlier = this.#open.get(path);
    const isMixed = earlier !== undefined && (earlier.isMixed || !before?.equals(earlier.after));
    this.#open.set(path, { before: earlier ? earlier.before : before, after, isMixed });
  }

  /** Each file that was edited, as it was at first and as it is now. */
  async changes(): Promise<{ path: string; before: string; after: string }[]> {
    const originals = new Map(this.#turns.toReversed().flatMap((turn) => [...turn]));
    return Promise.all(
      [...originals].map(async ([path, { before }]) => ({
        path,
        before: `${before ?? ""}`,
        after: `${(await contentOf(path)) ?? ""}`,
      })),
    );
  }

  /** Undoes the last turn that edited anything. A file that also holds someone else's change is kept. */
  async undo(): Promise<{ restored: string[]; kept: string[] }> {
    const [restored, kept]: [string[], string[]] = [[], []];
    for (const [path, { before, after, isMixed }] of this.#turns.pop() ?? []) {
      const untouched = !isMixed && (await contentOf(path))?.equals(after);
      if (untouched) await (before ? writeFile(path, before) : rm(path));
      (untouched ? restored : kept).push(path);
    }
    return { restored, kept };
  }
}
