// The program that the keeper runs for each team that is up. Its arguments are the team's folder and name.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, personOf } from "@bridge-harness/connect/internal";
import { finish } from "@bridge-harness/keeper";
import { hasCode, messageOf } from "@bridge-harness/system";
import { restartEnvironment } from "./keeping.ts";
import { isWatched, MemberFiles } from "./member-state.ts";
import { log, MemberWatch } from "./member-watch.ts";
import { readTeamRecord, type TeamRecord } from "./team-record.ts";

const lookEveryMs = 1000;

const { env } = process;
const [folder = "", name = ""] = process.argv.slice(2);
const filesOf = (member: string): MemberFiles => new MemberFiles(env, { name, folder }, member);

function current(): TeamRecord {
  const team = existsSync(folder) ? readTeamRecord(env, { name, folder }) : undefined;
  return team?.members.some((member) => isWatched(filesOf(member.name).read())) ? team : finish();
}

const { project } = current();
const person = await connect({ env, host: "human", ...personOf(env), sendOnly: true, cwd: folder, project });
const stopping = new AbortController();
process.on("SIGTERM", () => stopping.abort());
const watches = new Map<string, MemberWatch>();
/** A member that is slow to start holds up no other. */
const looks = new Map<string, Promise<unknown>>();

async function lookAtAll(): Promise<void> {
  const team = current();
  const roster = await person.agents();
  for (const member of team.members.filter((each) => !looks.has(each.name))) {
    const watch = watches.get(member.name) ?? new MemberWatch(person, filesOf(member.name), stopping.signal);
    watches.set(member.name, watch);
    const look = watch
      .look(team, member, restartEnvironment(team, env), roster)
      .catch((error: unknown) => log(`${member.name}: ${messageOf(error)}`))
      .finally(() => looks.delete(member.name));
    looks.set(member.name, look);
  }
}

while (!stopping.signal.aborted) {
  await lookAtAll().catch((error: unknown) => {
    if (!hasCode(error, "BROKER_UNREACHABLE")) throw error;
  });
  await Promise.allSettled([sleep(lookEveryMs, undefined, { signal: stopping.signal })]);
}
// A pane that was opened and not recorded would be opened again.
await Promise.all(looks.values());
process.exit();
