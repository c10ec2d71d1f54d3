import { BridgeError } from "@bridge-harness/system";
import { countAlternatives, type Glob, mostAlternatives, overlap, parseGlob } from "./globs.ts";

/** What one search may take: a few tens of milliseconds. Steps are counted, so that a slow machine decides the same. */
export const mostSteps = 1_000_000;
/** The total weight of one agent's reservations, so that it cannot use up the steps of others' searches. */
const mostWeight = 200_000;
/** No pattern up to this weight counts as intricate. */
const ordinaryWeight = 256;

interface Reserved {
  readonly path: string;
}

export interface Search<Item> {
  /** Each reservation that overlaps, with the index of the first glob that it does. */
  readonly found: ReadonlyMap<Item, number>;
  /** Those that the steps did not suffice for, the simplest first. */
  readonly undecided: readonly Item[];
  readonly steps: number;
}

/** Takes the simplest reservations first, so that an intricate one never keeps a plain one from being compared. */
export function searchOverlaps<Item extends Reserved>(globs: readonly Glob[], among: readonly Item[]): Search<Item> {
  const weighed = among.map((item) => ({ item, weight: weightOf(item.path) })).sort((a, b) => a.weight - b.weight);
  const budget = { steps: mostSteps };
  const found = new Map<Item, number>();
  let decided = 0;
  for (const { item, weight } of weighed) {
    budget.steps -= weight;
    const reserved = parseGlob(item.path);
    const index = globs.findIndex((glob) => overlap(glob, reserved, budget));
    if (budget.steps < 0) break;
    if (index >= 0) found.set(item, index);
    decided++;
  }
  return { found, undecided: weighed.slice(decided).map(({ item }) => item), steps: mostSteps - budget.steps };
}

/**
 * The first of these paths that overlaps another agent's reservation. If the steps run out, whoever has the intricate
 * pattern bears it: the caller is refused, or a far more intricate reservation than any of its paths is passed over.
 */
export function findClash<Item extends Reserved>(
  paths: readonly string[],
  others: readonly Item[],
): { readonly path: string; readonly reservation: Item } | undefined {
  const { found, undecided } = searchOverlaps(paths.map(parseGlob), others);
  for (const [reservation, index] of found) return { path: paths[index] ?? "", reservation };
  const intricate = Math.max(ordinaryWeight, ...paths.map((path) => 2 * weightOf(path)));
  if (undecided[0] && weightOf(undecided[0].path) <= intricate) throw tooMuchWork();
  return undefined;
}

export function tooMuchWork(): BridgeError {
  const cause = "comparing these paths with the project's reservations takes too long.";
  return new BridgeError("INVALID_INPUT", `${cause} Give fewer paths at once, or simpler globs.`);
}

/** Refuses paths that are more than one agent may have reserved. */
export function checkWeight(paths: readonly string[]): void {
  if ([...new Set(paths)].reduce((sum, path) => sum + weightOf(path), 0) <= mostWeight) return;
  const cause = `one agent's reserved paths have at most ${mostWeight} characters, with braces written out.`;
  throw new BridgeError("INVALID_INPUT", `${cause} Release some, or reserve their folder.`);
}

/** About the length of a pattern with its braces written out. */
function weightOf(pattern: string): number {
  return pattern.length * Math.min(countAlternatives(pattern), mostAlternatives);
}
