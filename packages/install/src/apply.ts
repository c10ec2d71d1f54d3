import { existsSync, lstatSync, readdirSync, rmdirSync } from "node:fs";
import { BridgeError } from "@bridge-harness/core";
import { accountOf, receiptOf } from "./account.ts";
import type { Host, Place } from "./adapter.ts";
import { type Change, isTable, labelOf, matches, spotOf } from "./change.ts";
import { ancestors, Draft, isWithin } from "./draft.ts";
import { pruneJson } from "./formats/jsonc.ts";
import {
  type Container,
  type Entry,
  type InstalledHost,
  newReceiptFile,
  type Receipt,
  readReceipts,
  saveReceipt,
} from "./receipts.ts";

export interface ApplyOptions {
  /** Reports the same outcomes and raises the same errors, and writes nothing. */
  readonly dryRun?: boolean;
  /** Overwrites or removes what the person wrote or edited. */
  readonly force?: boolean;
}

export interface Outcome {
  /** `kept` means that the person's own version stayed. */
  readonly action: "added" | "updated" | "unchanged" | "removed" | "kept";
  readonly path: string;
  /** What it is within the file. Empty for a whole file. */
  readonly label: string;
}

/**
 * Makes `changes` the whole of what `owner` has at this place: adds what is new, updates what the person has not
 * edited, and takes back what it added earlier and no longer lists. So an empty list removes everything.
 */
export async function applyChanges(
  owner: string,
  changes: readonly Change[],
  place: Place,
  options: ApplyOptions & Pick<PlanOptions, "host"> = {},
): Promise<Outcome[]> {
  const plan = await planChanges(owner, changes, place, options);
  if (!options.dryRun) await plan.commit();
  return plan.outcomes;
}

interface PlanOptions extends ApplyOptions {
  /** Whose files these are. The owner has a receipt for each of its accounts. */
  readonly host?: Host;
  /** In place of `host`: the receipt to replace. */
  readonly receipt?: Receipt;
  /** Taken back if the owner has no receipt. */
  readonly unrecorded?: Change;
}

export interface Plan {
  readonly outcomes: Outcome[];
  /** The owner's record of its host, if the person's edits keep something in place that still points at it. */
  readonly stillInUse?: InstalledHost;
  commit(host?: InstalledHost): Promise<void>;
}

export async function planChanges(
  owner: string,
  changes: readonly Change[],
  place: Place,
  options: PlanOptions,
): Promise<Plan> {
  const { env, root } = place;
  const { force = false, unrecorded } = options;
  const receipts = await readReceipts(env);
  const own = receipts.filter((receipt) => receipt.owner === owner && receipt.root === root);
  const chosen = options.host ? receiptOf(own, options.host, place) : (options.receipt ?? own[0]);
  const previous = own.find(({ file }) => file === chosen?.file);
  const account = options.host ? accountOf(options.host, place) : previous?.account;
  const others = receipts.filter((receipt) => receipt !== previous);
  const draft = new Draft();
  const outcomes: Outcome[] = [];
  const report = (action: Outcome["action"], change: Change) =>
    outcomes.push({ action, path: change.path, label: labelOf(change) });

  const wanted = new Set(changes.map(spotOf));
  const edited: Entry[] = [];
  for (const entry of previous?.entries.toReversed() ?? (unrecorded ? [{ change: unrecorded }] : [])) {
    if (wanted.has(spotOf(entry.change)) || claims(others, entry.change).length > 0) continue;
    const found = draft.read(entry.change);
    if (found === undefined) continue;
    const removable = force || matches(found, entry.change.value);
    if (removable) draft.write(entry.change, entry.replaced);
    else if (!entry.change.optional) edited.push(entry);
    report(removable ? "removed" : "kept", entry.change);
  }
  outcomes.reverse();
  pruneFiles(draft, previous, changes);

  const entries = [...edited];
  const created = [...(previous?.created ?? [])];
  for (const change of changes) {
    const { action, entry } = put(draft, change, claims(previous ? [previous, ...others] : others, change), force);
    // What another owner made is taken over too, so that whichever leaves last clears it away.
    const inherited = others.flatMap((other) => other.created).filter(({ path }) => isWithin(change.path, path));
    created.push(...inherited, ...(action === "added" ? missingContainers(change) : []));
    if (entry) entries.push(entry);
    report(action, change);
  }
  draft.assertWritable();

  return {
    outcomes,
    stillInUse: edited.length > 0 ? previous?.host : undefined,
    async commit(host) {
      const distinct = [...new Map(created.map((each) => [JSON.stringify(each), each])).values()];
      const file = previous?.file ?? newReceiptFile(env, owner, root, account);
      const receipt = { file, owner, root, account, entries, created: distinct, host };
      // If this is cut short, the receipt lists too much and never too little.
      await saveReceipt({ ...receipt, entries: [...entries, ...(previous?.entries ?? [])] });
      await draft.save();
      pruneFolders(distinct);
      await saveReceipt(receipt);
    },
  };
}

function put(
  draft: Draft,
  change: Change,
  known: Entry[],
  force: boolean,
): { action: Outcome["action"]; entry?: Entry } {
  const found = draft.read(change);
  const entry = { change, replaced: known[0]?.replaced };
  const isOurs = known.some((each) => matches(found, each.change.value));
  if (matches(found, change.value) && (!isOurs || known.some((each) => matches(change.value, each.change.value)))) {
    // A plain value that was there before is the person's. A whole entry or file like ours came from us.
    const adopted = known.length > 0 || !("at" in change) || isTable(change.value);
    return { action: "unchanged", entry: adopted ? entry : undefined };
  }
  if (found === undefined || isOurs || force) {
    const replaced = known.length > 0 ? entry.replaced : found;
    draft.write(change, change.value);
    return { action: found === undefined ? "added" : "updated", entry: { change, replaced } };
  }
  if (change.optional || known.some((each) => matches(each.change.value, change.value))) {
    return { action: "kept", entry: known[0] };
  }
  const what = change.kind === "file" ? change.path : `${labelOf(change)} in ${change.path}`;
  throw new BridgeError(
    "CONFLICT",
    `${what} differs from what belongs there. Nothing was changed. Remove it, or pass --force to replace it.`,
  );
}

function claims(receipts: readonly Receipt[], change: Change): Entry[] {
  return receipts.flatMap((receipt) => receipt.entries).filter((entry) => spotOf(entry.change) === spotOf(change));
}

/** Looks at the disk, which does not have the change yet. */
function missingContainers(change: Change): Container[] {
  const { path } = change;
  const missing: Container[] = [path, ...ancestors(path)].filter((each) => !existsSync(each)).map((path) => ({ path }));
  if (change.kind !== "json" && change.kind !== "json-item") return missing;
  const disk = new Draft();
  const depths = change.kind === "json" ? change.at.length : change.at.length + 1;
  const containers = Array.from({ length: depths }, (_, depth) => ({ path, at: change.at.slice(0, depth) }));
  return [
    ...missing,
    ...containers.filter(({ at }) => disk.read({ kind: "json", path, at, value: null }) === undefined),
  ];
}

function pruneFiles(draft: Draft, previous: Receipt | undefined, wanted: readonly Change[]): void {
  const files = new Set(previous?.entries.map((entry) => entry.change.path));
  const deepestFirst = previous?.created.toSorted((a, b) => (b.at?.length ?? -1) - (a.at?.length ?? -1)) ?? [];
  for (const { path, at } of deepestFirst) {
    const text = files.has(path) && !wanted.some((change) => change.path === path) ? draft.text(path) : undefined;
    if (text === undefined) continue;
    if (at) draft.setText(path, pruneJson(text, at));
    else if (text.trim() === "" && !lstatSync(path).isSymbolicLink()) draft.setText(path, undefined);
  }
}

function pruneFolders(created: readonly Container[]): void {
  for (const { path } of created.toSorted((a, b) => b.path.length - a.path.length)) {
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
  }
}
