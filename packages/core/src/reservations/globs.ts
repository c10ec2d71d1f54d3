// Glob libraries match a pattern against a path, not against another pattern.

export const mostAlternatives = 64;

/** The steps that comparisons may still take. Once it is below zero, their results mean nothing. */
export interface Budget {
  steps: number;
}

/** A sequence cut at each wildcard that stands for any run of items: `a*bc*` is `[[a], [b, c], []]`. */
type Runs<Item> = readonly (readonly Item[])[];

type Same<Item> = (x: Item, y: Item) => boolean;

/** The name of one file or folder. */
interface Name {
  readonly text: string;
  readonly isLiteral: boolean;
  characters?: Runs<string>;
}

/** A pattern that is ready to be compared: one sequence of names for each alternative of its braces. */
export type Glob = readonly Runs<Name>[];

/**
 * `*`, `?`, `**` and `{a,b}` are special; square brackets are not, since real folders have them (`app/[id]`).
 * A last name with no wildcard and no extension covers what is beneath it too.
 */
export function parseGlob(pattern: string): Glob {
  return countAlternatives(pattern) > mostAlternatives ? [] : expand(pattern.toLowerCase()).map(parseAlternative);
}

/** Covers one file, whose name is taken as it is. */
export function globOfFile(path: string): Glob {
  const names = path.toLowerCase().replace(/[*?]/g, "\0").split("/");
  return [[names.map(parseName)]];
}

/** Whether some path is covered by both, in any letter case. */
export function overlap(first: Glob, second: Glob, budget: Budget): boolean {
  const charactersMeet = (a: string, b: string): boolean => budget.steps-- > 0 && (a === b || a === "?" || b === "?");
  const namesMeet = (a: Name, b: Name): boolean =>
    budget.steps-- > 0 &&
    (a.isLiteral && b.isLiteral ? a.text === b.text : meet(charactersOf(a), charactersOf(b), charactersMeet));
  return first.some((a) => second.some((b) => budget.steps-- > 0 && meet(a, b, namesMeet)));
}

/** How many patterns its braces stand for, found without writing them out. */
export function countAlternatives(pattern: string): number {
  const open: number[] = [];
  let count = 1;
  for (const mark of pattern.match(/[{,}]/g) ?? []) {
    if (mark === "{") open.push(1);
    else if (mark === "}") count *= open.pop() ?? 1;
    else if (open.length > 0) open.push((open.pop() ?? 0) + 1);
  }
  return count;
}

export function expand(pattern: string): string[] {
  const [, before, choices, after] = /^(.*)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  return choices?.split(",").flatMap((choice) => expand(`${before}${choice}${after}`)) ?? [pattern];
}

function parseAlternative(pattern: string): Runs<Name> {
  const names = pattern.split("/").filter((name) => name !== "" && name !== ".");
  // Nothing lies beneath `a.md`, or it would overlap `**/*.ts`; `projectPattern` turns a folder `v1.2` into `v1.2/**`.
  if (!/[*?]|.\.\w+$/.test(names.at(-1) ?? "")) names.push("**");
  const runs: Name[][] = [[]];
  for (const name of names) {
    if (name !== "**") runs.at(-1)?.push(parseName(name));
    else if (runs.length === 1 || runs.at(-1)?.length) runs.push([]);
  }
  return runs;
}

function parseName(text: string): Name {
  return { text, isLiteral: !/[*?]/.test(text) };
}

function charactersOf(name: Name): Runs<string> {
  name.characters ??= name.text.split(/\*+/).map((run) => [...run]);
  return name.characters;
}

/** Whether two sequences can spell the same thing. It never backtracks. */
function meet<Item>(a: Runs<Item>, b: Runs<Item>, same: Same<Item>): boolean {
  const [fixed, open] = a.length === 1 ? [a, b] : [b, a];
  const whole = fixed[0] ?? [];
  const head = open[0] ?? [];
  const tail = open.at(-1) ?? [];
  if (open.length === 1) return head.length === whole.length && agrees(head, whole, 0, same);
  const last = fixed.at(-1) ?? [];
  if (!agrees(head, whole, 0, same) || !agrees(tail, last, last.length - tail.length, same)) return false;
  // With a wildcard in each, either takes in all that the other has in its middle.
  if (fixed.length > 1) return true;

  // The earliest place for each run leaves the most room for the next.
  const end = whole.length - tail.length;
  let start = head.length;
  for (let index = 1; index < open.length - 1 && start <= end; index++) {
    const run = open[index] ?? [];
    while (start + run.length <= end && !agrees(run, whole, start, same)) start++;
    start += run.length;
  }
  return start <= end;
}

/** Whether `run`, laid over `items` from `start` on, agrees wherever both have an item. */
function agrees<Item>(run: readonly Item[], items: readonly Item[], start: number, same: Same<Item>): boolean {
  const end = Math.min(run.length, items.length - start);
  for (let index = Math.max(0, -start); index < end; index++) {
    const x = run[index];
    const y = items[start + index];
    if (x !== undefined && y !== undefined && !same(x, y)) return false;
  }
  return true;
}
