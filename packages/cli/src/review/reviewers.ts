import { type Reviewer, savedReviewers, saveReviewers } from "@bridge-harness/review";
import { BridgeError } from "@bridge-harness/system";
import { findOnPath } from "@bridge-harness/system/processes";
import { inAgentShell } from "../agent-shell.ts";
import { findBackend } from "../backends.ts";
import { allAdapters } from "../hosts.ts";
import { warn } from "../output.ts";

export interface ReviewerFlags {
  readonly host?: readonly string[];
  readonly save?: boolean;
}

/** Code goes to each host's vendor, so only a person adds one, and none is ever chosen for being installed. */
export async function chooseReviewers({ host: named = [], save }: ReviewerFlags): Promise<[Reviewer, ...Reviewer[]]> {
  const { env } = process;
  if (save && named.length === 0) throw new BridgeError("INVALID_INPUT", "--save needs the hosts. Give --host.");
  const saved = save ? [] : savedReviewers(env);
  const found = await Promise.all((named.length > 0 ? named : saved).map(reviewerNamed));
  const [first, ...others] = new Map(found.map((reviewer) => [reviewer.name, reviewer])).values();
  if (!first) throw await noneChosen();
  const reviewers: [Reviewer, ...Reviewer[]] = [first, ...others];
  const added = reviewers.filter(({ name }) => !saved.includes(name));
  if (added.length > 0 && (await inAgentShell(env))) {
    const remedy = "Leave out --host, or ask your user to run `bridge-harness review --save --host HOST` themselves";
    throw new BridgeError("NOT_ALLOWED", `only a person may choose whom code is sent to. ${remedy}.`);
  }
  for (const { name, backend } of added)
    for (const caveat of backend.caveats?.always ?? []) warn(`Note on ${name}: ${caveat}`);
  if (saved.length === 0) {
    const names = reviewers.map(({ name }) => name);
    await saveReviewers(names, env);
    warn(`Saved ${names.join(", ")} as your reviewers in every repository. To change that, give --host with --save.`);
  }
  return reviewers;
}

async function reviewerNamed(typed: string): Promise<Reviewer> {
  const [host = "", ...rest] = typed.split(":");
  const model = rest.join(":").trim() || undefined;
  const backend = await findBackend(host);
  if (backend.onlyFull) {
    throw new BridgeError("INVALID_INPUT", `${backend.name} cannot be kept from changing files. Choose another host.`);
  }
  return { name: model ? `${backend.name}:${model}` : backend.name, backend, model };
}

async function noneChosen(): Promise<BridgeError> {
  const { env } = process;
  const installed = (await allAdapters(env)).filter(
    ({ headless, program }) => headless && !headless.onlyFull && program && findOnPath(program, env).length > 0,
  );
  const flags = installed.map(({ name }) => `--host ${name}`).join(" ");
  const remedy = flags
    ? `For all that are installed, add: ${flags}`
    : "None is installed; with an API key, `--host model` is the built-in agent";
  return new BridgeError("INVALID_INPUT", `name the hosts once, since your code goes to their vendors. ${remedy}`);
}
