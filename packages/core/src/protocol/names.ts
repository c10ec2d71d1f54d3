import { randomInt } from "node:crypto";
import { BridgeError, quote } from "@bridge-harness/system";
import { distance } from "fastest-levenshtein";

export const lobby = "lobby";
const repositoryPrefix = "repo:";
export const repositoryLobby = "repo:lobby";
const longestName = 64;
const longestProject = 255;

export type AgentAddress =
  { readonly type: "agent"; readonly name: string } | { readonly type: "id"; readonly id: string };

export type Address =
  | AgentAddress
  | { readonly type: "role"; readonly role: string }
  | { readonly type: "branch"; readonly branch: string }
  | { readonly type: "room"; readonly room: string };

/** The one spelling of a name: `Auth  Reviewer` is `auth-reviewer`. */
export function fold(text: string): string {
  return text.trim().toLowerCase().normalize("NFC").replace(/\s+/g, "-");
}

function checked(what: string, typed: string, prefix: RegExp): string {
  const refuse = (cause: string): BridgeError => new BridgeError("INVALID_INPUT", `${what} ${quote(typed)} ${cause}.`);
  if (typed.length > 4 * longestName) throw refuse(`is longer than ${longestName} characters`);
  const name = fold(typed.toLowerCase().replace(prefix, ""));
  if (name === "") throw refuse("is empty");
  if (name.length > longestName) throw refuse(`is longer than ${longestName} characters`);
  if (/[\p{Cc}\p{Cf}\p{Cs}]/u.test(name)) throw refuse("holds a control or invisible character");
  return name;
}

/** An agent's name or id. */
export function agentName(typed: string): string {
  const name = checked("the agent name", typed, /^(?:[\s@]|agent\s*:)+/);
  if (name === "*" || /^(?:room|id):/.test(name)) {
    throw new BridgeError("INVALID_INPUT", `${quote(typed)} is an address, and so cannot be an agent's name.`);
  }
  return name;
}

/** A room of the whole repository keeps its `repo:`. */
export function roomName(typed: string): string {
  const name = checked("the room name", typed, /^(?:[\s#]|room\s*:)+/);
  if (!/^(?:[\s#]|room\s*:)*repo\s*:/i.test(typed)) return name === "*" ? lobby : name;
  const inner = checked("the room name", typed, /^(?:[\s#]|(?:room|repo)\s*:)+/);
  return `${repositoryPrefix}${inner === "*" ? lobby : inner}`;
}

export function isRepositoryRoom(room: string): boolean {
  return room.startsWith(repositoryPrefix);
}

/** A room as `send` takes it. */
export function roomAddress(room: string): string {
  if (isRepositoryRoom(room)) return room === repositoryLobby ? `${repositoryPrefix}*` : room;
  return room === lobby ? "*" : `room:${room}`;
}

/** A project keeps the spelling of its folder, whatever that holds; {@link fold} decides which are the same. */
export function projectName(typed: string): string {
  const name = typed.trim();
  if (name !== "" && name.length <= longestProject) return name;
  throw new BridgeError(
    "INVALID_INPUT",
    `the project name ${quote(typed)} must have 1 to ${longestProject} characters.`,
  );
}

export function parseAddress(typed: string): Address {
  const text = typed.trim();
  if (/^(?:@?\*$|#|(?:room|repo)\s*:)/i.test(text)) return { type: "room", room: roomName(text.replace(/^@/, "")) };
  const [, kind, value = ""] = /^@?(role|branch)\s*:(.*)/is.exec(text) ?? [];
  if (kind) return selector(kind.toLowerCase(), value.trim());
  const id = /^id\s*:(.*)/is.exec(text)?.[1];
  return id === undefined ? { type: "agent", name: agentName(text) } : { type: "id", id: agentName(id) };
}

function selector(kind: string, value: string): Address {
  if (value === "" || value.length > longestProject) {
    throw new BridgeError("INVALID_INPUT", `the ${kind} ${quote(value)} must have 1 to ${longestProject} characters.`);
  }
  if (kind === "role") return { type: "role", role: fold(value) };
  return { type: "branch", branch: value.replace(/^refs\/heads\//, "") };
}

/** `name-suffix`, still within the longest name. */
export function suffixed(name: string, suffix: string): string {
  return `${name.slice(0, longestName - suffix.length - 1).replace(/\p{Cs}$/u, "")}-${suffix}`;
}

const animals =
  `badger bison crane crow dingo dove eagle egret falcon ferret finch fox gecko hare hawk heron ibis jay kiwi
  koala lark lemur llama lynx marten mink mole moose newt orca otter owl panda puffin quail raven robin seal sparrow
  stoat stork swan tapir tern tiger toucan trout viper vole walrus wolf wombat wren yak zebra`.split(/\s+/);

/** The host and an animal, such as `program-otter`. */
export function readableName(host: string): string {
  return suffixed(host.split("-")[0] || "agent", String(animals[randomInt(animals.length)]));
}

/** The end of an error about an unknown name: the near matches, or else what there is. */
export function suggestion(typed: string, known: readonly string[]): string {
  const names = [...new Set(known)];
  const near = names
    .map((name) => ({ name, edits: distance(typed, name) }))
    .filter(({ name, edits }) => edits <= Math.max(2, typed.length / 3) || name.includes(typed))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3);
  if (near.length > 0) return `Did you mean ${near.map(({ name }) => quote(name)).join(" or ")}?`;
  return names.length === 0 ? "There are no others yet." : `Known: ${names.slice(0, 10).map(quote).join(", ")}.`;
}

export function agentAddress(agent: string): AgentAddress {
  const address = parseAddress(agent);
  if (address.type === "agent" || address.type === "id") return address;
  throw new BridgeError("INVALID_INPUT", `${quote(agent)} is a ${address.type}, not an agent. Give an agent's name.`);
}
