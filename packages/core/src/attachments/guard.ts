import { realpath } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { BridgeError, printable, quote } from "@bridge-harness/system";
import { type DenyRule, denierOf } from "../guards/deny-rules.ts";
import { looksLikeSecret } from "../guards/secret-files.ts";
import { isWithin } from "../reservations/paths.ts";
import { diffOfWork, isCommitted, isIgnoredUnder, isRepository } from "./git.ts";
import { type Attachable, unreadable } from "./sources.ts";

interface Place {
  readonly cwd: string;
  readonly root: string;
  /** The folder of the files that came by mail, which may be passed on. */
  readonly received: string | undefined;
  readonly rules: readonly DenyRule[];
}

/**
 * A path that a model may attach, with its links resolved. Sending needs no approval, so it must reach no file that
 * the host would ask about.
 */
export async function vetted(typed: string, place: Place): Promise<Attachable> {
  const { cwd, received } = place;
  const refusal = (cause: string): BridgeError =>
    new BridgeError(
      "NOT_ALLOWED",
      `${quote(typed)} ${cause}, so nothing was sent. Only your user can attach it, with \`bridge-harness send --attach\` in a terminal of their own.`,
    );
  const root = await realpath(place.root);
  const outside = refusal(`is outside your project at ${quote(root)}`);
  if (typed.trim().toLowerCase() === diffOfWork) {
    if (!isWithin(root, await realpath(cwd))) throw outside;
    return diffOfWork;
  }
  const asked = resolve(await realpath(cwd), typed.trim());
  const path = await realpath(asked).catch((error: unknown) => {
    throw isWithin(root, asked) ? unreadable(asked, error) : outside;
  });
  const file = { name: basename(asked), path };
  if (received && dirname(dirname(path)) === received) return file;
  if (!isWithin(root, path)) throw outside;
  const denier = denierOf(place.rules);
  const rule = denier(asked) ?? denier(path);
  if (rule) throw refusal(`is denied by ${printable(rule.source)}`);
  const names = relative(root, path).split(sep);
  if (names.some((name) => name.toLowerCase() === ".git")) throw refusal("is git's own");
  if (!isRepository(root) && names.some((name) => name.startsWith("."))) {
    throw refusal("is hidden, and outside git nothing says that it is no secret");
  }
  if (await isIgnoredUnder(root, path)) throw refusal("is ignored by git");
  if ((await looksLikeSecret(path)) && !(await isCommitted(path))) throw refusal("is new, and looks like a secret");
  return file;
}
