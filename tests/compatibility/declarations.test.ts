import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { brokenDeclarations } from "./declarations.ts";
import { entryPointsIn } from "./packages.ts";
import { checkout, provideRelease, releases } from "./releases.mjs";

test.for(releases)("a program written against $version still compiles", async (release) => {
  expect(brokenDeclarations(await provideRelease(release))).toEqual([]);
});

/** The verdict on a copy of today's declarations with all of these replacements, since each verdict takes a second. */
async function verdictAfter(changes) {
  const files = entryPointsIn(checkout)
    .map(({ types }) => dirname(types))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((file) => file.endsWith(".d.ts"));
  let copy = files.map((file) => [file, readFileSync(file, "utf8")]);
  for (const [, pattern, replacement] of changes) {
    const edited = copy.map(([file, text]) => [file, text.replace(pattern, replacement)]);
    if (edited.every(([, text], at) => text === copy[at][1])) throw new Error(`No declaration holds ${pattern}.`);
    copy = edited;
  }
  return brokenDeclarations(await provideRelease(releases.at(-1)), [...new Map(copy)]);
}

const inside = (name: string) => new RegExp(`(?:interface|class) ${name} [^{]*\\{`);

const breaks = [
  ["a method is removed", /^ {2}send\(to: .* SendOptions\): Promise<Sent>;/m, "", "Agent.send is gone"],
  ["a method becomes private", /^ {2}(?=setName\()/m, "private ", "Agent.setName is gone"],
  ["an export is removed", /(?<=^export \{.*) join,/m, "", "@bridge-harness/core: join is gone"],
  [
    "an option is removed",
    /(interface AskOptions \{.*?)readonly timeoutMs\?: number;/s,
    "$1",
    "AskOptions.timeoutMs is gone",
  ],
  ["a method's parameter is narrowed", "  ask(to: string", '  ask(to: "*"', 'ask(argument 1) was string and is "*"'],
  ["a function's parameter is narrowed", "messageOf(error: unknown", "messageOf(error: Error", "messageOf(argument 1)"],
  ["a method takes fewer cases", "  status(status: Status", '  status(status: "idle"', "Waker.status(argument 1)"],
  ["a parameter takes only a subclass", /(?<=listWorkers\(bridge: )[^>]*>/, "Agent", "listWorkers(argument 1)"],
  ["a parameter becomes required", "pause(agent?:", "pause(agent:", ".pause requires more arguments"],
  ["a parameter is added", "joinRoom(typed: string", "$&, why: string", "Agent.joinRoom requires more arguments"],
  ["an option becomes required", /(interface ReadOptions \{.*?waitMs)\?/s, "$1", "ReadOptions.waitMs is now required"],
  ["a result may be missing", "message(id: string): Promise<Message", "$& | undefined", ".message() was"],
  ["a result's field becomes optional", /(interface Sent \{.*?recipients)/s, "$1?", "Sent.recipients is now optional"],
  ["a result loses a case", /(type AskOutcome =[^;]*)"deadlock"/, '$1"stuck"', "outcome was"],
  ["a result becomes read-only", /(?<=siblings\(\): Promise<)/, "readonly ", "Agent.siblings() was"],
  [
    "a callback is passed less",
    "listen(handler: (message: Message",
    "listen(handler: (",
    "listen(argument 1)(argument 1) is gone",
  ],
  ["a broker must have more", inside("Broker"), "$& flush(): void;", "Broker.flush is now required"],
  ["a broker must take more", "get(key: Key", "$& | number", "Records.get(argument 1) was"],
  ["an adapter must have more", inside("Adapter"), "$& icon: string;", "Adapter.icon is now required"],
  ["a wake route must have more", "type WakeRoute = {", "$& stop(): void;", ".stop is now required"],
];

describe("it is a break when", () => {
  let verdict: string[];
  beforeAll(async () => {
    verdict = await verdictAfter(breaks);
  });

  test.for(breaks)("%s", ([, , , complaint]) => {
    expect(verdict).toContainEqual(expect.stringContaining(complaint));
  });
});

const additions = [
  ["a class gains a method", inside("Agent"), "$& wave(): void;"],
  ["an interface that only we implement gains a method", inside("Waker"), "$& wave(): void;"],
  ["an interface that programs implement gains an optional method", inside("Broker"), "$& wave?(): void;"],
  ["a result gains a field", inside("Delivery"), "$& readonly waved: boolean;"],
  ["a result gains a case", "type AskOutcome =", '$& "waved" |'],
  ["an option is added", inside("SendOptions"), "$& readonly wave?: boolean;"],
  ["an option takes more", /interface ReadOptions \{.*?waitMs\?: /s, "$&Date | "],
  ["a method gains an optional parameter", "setName(name: string", "$&, why?: string"],
  ["a method starts to return something", /(?<=leaveRoom\(.*Promise<)void/, "boolean"],
  ["a callback is passed more", "listen(handler: (message: Message", "$&, attempt: number"],
];

test("additions are no break", async () => {
  expect(await verdictAfter(additions)).toEqual([]);
});
