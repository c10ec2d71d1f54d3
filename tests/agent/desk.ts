import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openTerminal } from "@bridge-harness/testing";
import { expect } from "vitest";
import { scriptCalls, stage } from "../workers/stage.ts";

export const shell = (command) => ["shell", { command }];
export const containing = (...texts) =>
  texts.map((text) => (typeof text === "string" ? expect.stringContaining(text) : expect.stringMatching(text)));

/** A project, a scripted model, and a person who opens the built-in agent in a terminal. */
export async function desk(provider?) {
  const staged = await stage(provider);
  const { box, model } = staged;
  model.strict = true;
  let turns = 0;

  async function open(args = [], { env = {}, ready = / · bridge: (?!connecting)/ } = {}) {
    const terminal = await openTerminal(box, ["bridge-harness", "agent", ...args], { env });
    await terminal.shown(ready);
    const person = {
      ...terminal,
      /** Sends a line, and waits until the screen shows `expected` and nothing is running. */
      async enter(line, expected?) {
        await terminal.type(`${line}\r`);
        if (expected) await person.sees(expected);
      },
      async sees(expected) {
        await terminal.shown(expected);
        await expect.poll(terminal.screen).not.toContain("Esc stops it");
      },
      /** Waits for a question, and picks the option whose words start with `option`. */
      async answer(question, option) {
        await terminal.shown(question);
        const screen = await terminal.screen();
        const number = new RegExp(`(\\d)\\. ${option}`).exec(screen.slice(screen.lastIndexOf("╭")));
        expect(number, screen).not.toBeNull();
        await terminal.type(number[1]);
      },
      /** Has the model make these calls in one turn, while `meanwhile` answers its questions. Gives their results. */
      async turn(calls, meanwhile = async () => {}, prompt = "Go on.") {
        const closing = `Turn ${++turns} is over.`;
        const results = scriptCalls(model, calls, closing);
        await person.enter(prompt);
        await meanwhile();
        await person.sees(closing);
        return results;
      },
      async leave() {
        await person.enter("/exit");
        await terminal.ended();
      },
    };
    return person;
  }

  return {
    ...staged,
    open,
    async project(files) {
      for (const [name, content] of Object.entries(files)) await box.write(join(box.cwd, name), content);
    },
    /** Writes into the person's own folder for the agent. */
    mine: (name, content) => box.write(join(box.bridgeHome, "agent", name), content),
    /** Undefined if the project has no such file. */
    read: (name) => (existsSync(join(box.cwd, name)) ? readFileSync(join(box.cwd, name), "utf8") : undefined),
    last: () => model.requests.at(-1),
  };
}
