import { readFile, rm, writeFile } from "node:fs/promises";
import { ifMissing } from "../config/files.ts";
import { realPath } from "../permissions/needs.ts";

interface Change {
  /** Undefined if there was no such file. */
  readonly before: Buffer | undefined;
  readonly after: Buffer;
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
    this.#open.set(path, { before: (this.#open.get(path) ?? { before }).before, after });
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

  /** Undoes the last turn that edited anything. A file that has changed since is someone's work, and is kept. */
  async undo(): Promise<{ restored: string[]; kept: string[] }> {
    const [restored, kept]: [string[], string[]] = [[], []];
    for (const [path, { before, after }] of this.#turns.pop() ?? []) {
      const untouched = (await contentOf(path))?.equals(after);
      if (untouched) await (before ? writeFile(path, before) : rm(path));
      (untouched ? restored : kept).push(path);
    }
    return { restored, kept };
  }
}
