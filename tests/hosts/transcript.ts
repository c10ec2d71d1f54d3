import { readFileSync } from "node:fs";
import { expect } from "vitest";

/** The commands in the `console` blocks of a page, each with its prompt and what it prints. */
export function stepsOf(page: string) {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
  const transcript = [...text.matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => block).join("");
  const steps = transcript.split(/^(?=\w*\$ )/m).map((step) => {
    const [, who, command, output] = /^(\w*)\$ (.*?)\n(.*)/s.exec(step) ?? [];
    return { who, command, output };
  });
  expect(transcript).not.toBe("");
  return steps;
}

/** Times, ages, message ids and fingerprints. */
const varying = /\d{4}-\d\d-\d\d [\d:]{8}|\b\d+[sm]\b|(?<= {2}|reply to )[0-9a-z]{12}\b|([0-9a-f]{4} ){7}[0-9a-f]{4}/g;
const comparable = (text: string) => text.replace(varying, "#").replace(/ +/g, " ").replace(/ $/gm, "").trim();
/** These change nothing, and may be run again until the agents have settled. */
const looks = /^bridge-harness (agents|log|status|task list|share status|peek \w+|usage .*|log .*)$/;

/** Runs a step in `sh`. It must succeed, and print what the page says, where `…` is any text. */
export async function follow(box, { command, output }, env = {}) {
  const parts = comparable(output).split("…");
  const expected = new RegExp(`^${parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join(".*")}$`, "s");
  let printed = "";
  async function run() {
    const { code, stdout } = await box.run(["sh", "-c", `{ ${command}\n} 2>&1`], { env });
    printed = stdout;
    return { command, code, printed: comparable(stdout) };
  }
  const right = { command, code: 0, printed: expect.stringMatching(expected) };
  if (looks.test(command)) await expect.poll(run).toEqual(right);
  else expect(await run()).toEqual(right);
  return printed;
}
