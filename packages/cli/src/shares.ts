import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@bridge-harness/core";
import type { Finding } from "@bridge-harness/install";
import type { MemberStatus, ShareStatus } from "@bridge-harness/share";
import { bridgeHome } from "@bridge-harness/system";
import type { Section } from "./doctor/section.ts";
import { table } from "./output.ts";

/** Starts the link if need be. A home that has never shared loads nothing. */
export async function sharesOfHome(): Promise<ShareStatus[]> {
  if (!existsSync(join(bridgeHome(process.env), "share", "link.db"))) return [];
  return new (await import("@bridge-harness/share")).Shares(process.env, process.cwd()).status();
}

function describeLink({ root, name, relay, state, problem }: ShareStatus): string {
  const said = state === "joining" ? "waiting for the creator to answer" : state;
  return `${root}, as ${name} over ${relay}: ${said}${problem ? ` (${problem})` : ""}`;
}

export function describeShare(status: ShareStatus): string {
  const rows = [
    [status.name, status.fingerprint, status.creator ? "you, the creator" : "you"],
    ...status.members.map((member) => [member.name, member.fingerprint, describeMember(member)]),
    ...status.invitations.map(({ name, expiresAt }) => [
      name,
      "",
      `invited until ${new Date(expiresAt).toLocaleString("sv")}`,
    ]),
  ];
  const danger = status.danger ? `\n  Warning: ${status.danger}.` : "";
  return `${describeLink(status)}\n${table(rows).replace(/^/gm, "  ")}${danger}`;
}

function describeMember(member: MemberStatus): string {
  const { creator, online, standing, standingThere, closingWords, held, waiting, hasMemberList } = member;
  return [
    creator && "the creator",
    online ? "online" : "offline",
    `their mail is ${standing}${held > 0 && standing === "held" ? ` (${held} waiting)` : ""}`,
    standingThere && `yours is ${standingThere}`,
    closingWords && "gets closing words",
    waiting > 0 && `${waiting} of yours unconfirmed`,
    !hasMemberList && "has not confirmed the member list",
  ]
    .filter(Boolean)
    .join(", ");
}

export async function* checkShares(): AsyncGenerator<Section> {
  try {
    for (const status of await sharesOfHome()) yield ["share", checkShare(status)];
  } catch (error) {
    yield ["share", [{ status: "failure", message: messageOf(error), remedy: "Correct that, and run doctor again." }]];
  }
}

function checkShare(status: ShareStatus): Finding[] {
  const message = describeLink(status);
  const remedies: Partial<Record<ShareStatus["state"], string>> = {
    down: "Check that the relay runs and can be reached. Mail to colleagues waits, and local mail is not affected.",
    connecting: "Run `bridge-harness share status` in a moment.",
    joining: "Ask the creator to run `bridge-harness share status`, which starts their link.",
    ended: "Run `bridge-harness share leave` there to remove it.",
  };
  const remedy = status.problem?.startsWith("the relay refused your token")
    ? "Run `bridge-harness share leave` there, and ask for a new code."
    : remedies[status.state];
  return [
    remedy ? { status: status.state === "down" ? "failure" : "warning", message, remedy } : { status: "ok", message },
    ...(status.danger ? [{ status: "failure", message: status.danger, remedy: "Then invite again." } as const] : []),
    ...status.members.map((member): Finding => {
      const message = `${member.name}: ${describeMember(member)}`;
      const remedy = `Run \`bridge-harness share allow ${member.name}\` to let it through.`;
      return member.standing === "held" && member.held > 0
        ? { status: "warning", message, remedy }
        : { status: "ok", message };
    }),
  ];
}
