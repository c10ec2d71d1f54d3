import type { Agent } from "@bridge-harness/core";
import { tasks } from "@bridge-harness/tasks";
import type { MemberFiles } from "./member-state.ts";
import type { Team, TeamMember } from "./team-file.ts";

/** Gives a member those of its tasks in the team file that it has never been given. */
export async function giveTasks(person: Agent, team: Team, member: TeamMember, files: MemberFiles): Promise<void> {
  const due = (): string[] => {
    const state = files.read();
    return !state || state.down ? [] : member.tasks.filter((title) => !state.given.includes(title));
  };
  if (due().length === 0) return;
  await files.exclusively(async () => {
    const [titles, state] = [due(), files.read()];
    if (!state || titles.length === 0) return;
    await give(person, team, member.name, state.id, titles);
    await files.edit({ given: [...state.given, ...titles] });
  });
}

/** One that is unfinished on the board is replaced. */
async function give(person: Agent, team: Team, name: string, id: string, titles: readonly string[]): Promise<void> {
  const agent = (await person.agents()).find((each) => each.id === id);
  if (!agent?.understands?.includes(tasks.name) || agent.repository !== person.self.repository) {
    const text = ["Your tasks:", ...titles.map((task) => `- ${task}`)].join("\n");
    return void (await person.send(`id:${id}`, text, { spawnTask: true, expectReply: true }));
  }
  const board = person.feature(tasks);
  const unfinished = (await board.list()).filter(({ to, state }) => to === name && ["open", "working"].includes(state));
  for (const title of titles) {
    const same = unfinished.filter((task) => (task.details ?? task.title) === title);
    // Its work is finished, and lands without its holder.
    if (same.some(({ step }) => step)) continue;
    // Its agent may have had another id then, which no process will take up again.
    for (const { id } of same) await board.cancel(id, "The team was started again.");
    await board.add({ title, to: `id:${id}`, team: team.name });
  }
}
