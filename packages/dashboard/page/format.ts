import type { Message, Origin } from "@bridge-harness/core";
import type { Party } from "../src/protocol.ts";

const time = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit" });
const day = new Intl.DateTimeFormat(undefined, { weekday: "long", month: "long", day: "numeric" });
const moment = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
});

export const momentOf = (timestamp: number): string => moment.format(timestamp);
export const timeOf = (timestamp: number): string => time.format(timestamp);
export const dayOf = (timestamp: number): string => day.format(timestamp);

/** Never negative, though two machines' clocks may make it so. */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 60_000) return `${Math.floor(ms / 1000)} s`;
  if (ms < 2 * 3_600_000) return `${Math.round(ms / 60_000)} min`;
  return ms < 48 * 3_600_000 ? `${Math.round(ms / 3_600_000)} h` : `${Math.round(ms / 86_400_000)} days`;
}

/** For a time that is not kept up to the second. */
export const minutes = (ms: number): string => (ms < 60_000 ? "<1 min" : duration(ms));

export function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The facts that there are, on one line. */
export const listed = (...facts: readonly unknown[]): string => facts.filter(Boolean).join(" · ");

export const count = (n: number, noun: string): string => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const labelOf = (party: Party): string => (party.type === "agent" ? party.name : `#${party.room}`);

export const ownerOf = ({ kind, name }: Origin): string => (kind === "member" ? `${name}’s agent` : "outside");

export const excerpt = ({ from, content }: Message): string =>
  `${from.name}: ${content.trim().slice(0, 200).split("\n")[0]}`;

/** The same colour for the same id, wherever it appears. */
export function tint(id: string): Record<string, number> {
  const hash = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 3);
  return { "--hue": (hash * 137) % 360 };
}

/** A repository's key is its name and a hash. The hash is shown only where another has the same name. */
export function repositoryName(key: string, all: readonly string[] = []): string {
  const nameOf = (each: string) => each.replace(/-[a-z0-9]{12}$/, "");
  return all.some((other) => other !== key && nameOf(other) === nameOf(key)) ? key : nameOf(key);
}

export const shortCommit = (commit: string): string => commit.slice(0, 10);
