import { type Entry, hasJournal, peek } from "@bridge-harness/kit/transcript";
import { printable } from "@bridge-harness/system";

/** What `bridge-harness peek` shows. Undefined for an agent of which nothing is recorded on this machine. */
export async function stepsOf(env: NodeJS.ProcessEnv, agent: string): Promise<Entry[] | undefined> {
  if (!hasJournal(env, agent)) return undefined;
  const steps: Entry[] = [];
  for await (const { name, text, ...step } of peek(env, agent)) {
    steps.push({ ...step, name: name && printable(name), text: printable(text) });
  }
  return steps;
}
