import { read } from "./pages.ts";

/** The value of a constant that its file need not export. It must be plain arithmetic. */
function constant(place: string): number {
  const [, folder, file, name] = /^(\w+)\/(.*)#(\w+)$/.exec(place);
  const source = read(`packages/${folder}/src/${file}.ts`);
  const [, value] = new RegExp(`const ${name}(?:: number)? = ([\\d_ *]+);`).exec(source) ?? [];
  if (!value) throw new Error(`${place} is no constant`);
  return new Function(`return ${value}`)();
}

const count = (place: string, unit = 1) => (constant(place) / unit).toLocaleString("en");
const mebibytes = (place: string) => `${count(place, 1024 ** 2)} MiB`;
const minutes = (place: string) => `${count(place, 60_000)} minutes`;
const hours = (place: string) => `${count(place, 3_600_000)} hours`;

export const limits = [
  ["An agent's name", `${count("core/protocol/names#longestName")} characters`],
  ["An attachment", mebibytes("core/limits#largestAttachment")],
  ["Attachments on one message", count("core/limits#mostAttachments")],
  ["An MCP request", mebibytes("mcp/lines#longestLine")],
  ["Paths in one reservation", count("core/reservations/own-reservations#mostPaths")],
  ["Tasks that one prompt may cause", count("core/brakes/loop-limit#mostResults")],
  ["A task's details, or its result", `${count("tasks/input#mostBytes")} bytes`],
  ["Tasks that one comes after", count("tasks/input#mostAfter")],
  ["Pairs of author and `to` with open tasks", count("tasks/moves#mostQueues")],
  ["Rounds of rework on one task", count("tasks/steps#mostRounds")],
  ["A check or a set-up", minutes("landing/checks/command#longestRunMs")],
  ["A file that is committed for a builder", mebibytes("landing/holders/guards#largestFile")],
  ["Files that are committed for a builder", count("landing/holders/guards#mostFiles")],
  ["A team file", mebibytes("teams/team-file#largestFile")],
  ["Restarts of one member, in 15 minutes", count("teams/member-watch#mostRestarts")],
  ["A busy agent's silence, before it needs you", minutes("core/attention/rule#silentMs")],
  ["A dialog that is answered from outside", `${count("core/dialogs/dialog#longestRequest")} characters`],
  ["The diff that `review` takes", `${count("review/change#longestPatch")} characters`],
  ["Workers that agents start", count("workers/requests#mostRequested")],
  ["A worker's saved conversation", mebibytes("workers/stored#mostBytes")],
  ["Notifications to one target", `${count("notify/channel#mostPerMinute")} a minute`],
  ["An invitation to a share", hours("share/shares#longestInvitationMs")],
  ["Members of a share", count("share/wire/members#mostMembers")],
  ["A colleague's agents that are listed", count("share/wire/news#mostAgents")],
  ["The files on a colleague's message", mebibytes("share/wire/parcel#mostFileBytes")],
  ["Unfinished A2A tasks", count("gateway/limits#mostOpenTasks")],
];
