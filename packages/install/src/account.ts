import { resolve } from "node:path";
import type { Host, Place } from "./adapter.ts";
import { isWithin } from "./draft.ts";
import type { Account, Receipt } from "./receipts.ts";

/** The account that this place's variables choose. Only the person's own settings come in accounts. */
export function accountOf(host: Host, place: Place): Account | undefined {
  if (place.scope !== "user" || !host.accountVariables) return undefined;
  const set = host.accountVariables.flatMap((name) => (place.env[name] ? [[name, place.env[name]]] : []));
  return { folder: resolve(host.files(place).folder), variables: Object.fromEntries(set) };
}

/** Which of one owner's receipts at this place is for the account that the place's variables choose. */
export function receiptOf(receipts: readonly Receipt[], host: Host, place: Place): Receipt | undefined {
  const account = accountOf(host, place);
  if (!account) return receipts[0];
  // Where no account was recorded, what it wrote has to tell.
  const { skills, mcp } = host.files(place);
  const own = [account.folder, skills, mcp?.("any", { command: "" }).path].flatMap((path) => path ?? []);
  const wroteHere = ({ entries }: Receipt) =>
    entries.some(({ change }) => own.some((path) => isWithin(resolve(change.path), resolve(path))));
  return (
    receipts.find((receipt) => receipt.account?.folder === account.folder) ??
    receipts.find((receipt) => !receipt.account && wroteHere(receipt))
  );
}

/** The place with the variables of an account that was set up, in place of its own. */
export function inAccount(host: Host, place: Place, account: Account | undefined): Place {
  const others = Object.entries(place.env).filter(([name]) => !host.accountVariables?.includes(name));
  return { ...place, env: { ...Object.fromEntries(others), ...account?.variables } };
}
