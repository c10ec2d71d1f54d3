import { dirname, parse, relative, resolve, sep } from "node:path";
import { readIfThere } from "@bridge-harness/system/files";
import ignore from "ignore";
import { realPath } from "../identity/project.ts";
import { countAlternatives, expand, mostAlternatives } from "../reservations/globs.ts";
import { isWithin } from "../reservations/paths.ts";

/** Files that a host keeps from its model. It is plain data, so it can be handed to another process. */
export interface DenyRule {
  /** The absolute path that the patterns start from. */
  readonly folder: string;
  /** As the lines of a `.gitignore` there, but in any letter case. */
  readonly patterns: readonly string[];
  /** For a refusal, such as `Read(.env) in /shop/settings.json`. */
  readonly source: string;
}

export type Access = "read" | "edit";

export interface RulePlace {
  /** Where the host runs. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Default: `read`. */
  readonly access?: Access;
}

/** Reads a host's rules from its settings. It throws if those are malformed, so that no rule is overlooked. */
export type DenyRules = (place: RulePlace) => readonly DenyRule[];

/** What the paths in a rule start from. */
export interface RuleBases {
  /** For `./path`, and for a path with no such start. */
  readonly cwd: string;
  /** For `/path`. */
  readonly root: string;
  /** For `~/path`. */
  readonly home: string;
}

/** Gives the first of the rules that covers an absolute path, as it is written or with its links resolved. */
export function denierOf(rules: readonly DenyRule[]): (path: string) => DenyRule | undefined {
  const matchers = rules.map((rule) => {
    const matcher = ignore({ allowRelativePaths: true }).add(rule.patterns.map((line) => line.normalize("NFC")));
    const folders = [...new Set([rule.folder, realPath(rule.folder)])];
    const covers = (path: string): boolean =>
      folders.some((folder) => {
        const way = relative(folder, path).replaceAll(sep, "/").normalize("NFC");
        return way !== "" && isWithin(folder, path) && matcher.ignores(way);
      });
    return { rule, covers };
  });
  return (path) => {
    const spellings = matchers.length > 0 ? [path, realPath(path)] : [];
    return matchers.find(({ covers }) => spellings.some(covers))?.rule;
  };
}

/** The rule of a file such as `.aiignore`, if there is one. */
export function rulesOfIgnoreFile(path: string): DenyRule[] {
  const text = readIfThere(path)?.replace(/^\ufeff/, "");
  return text ? [{ folder: dirname(path), patterns: text.split(/\r?\n/), source: path }] : [];
}

const permissionForms: Record<Access, RegExp> = {
  read: /^read(?:_?file)?\s*(?:\((.*)\))?$/is,
  edit: /^(?:edit|write)(?:_?file)?\s*(?:\((.*)\))?$/is,
};

/**
 * Those of a list of permissions that are about this access, such as `Read` and `Edit(PATH)`, where `//` starts an
 * absolute path. `origin` says where the list is from.
 */
export function rulesOfPermissions(
  permissions: readonly string[],
  bases: RuleBases,
  origin: string,
  access: Access = "read",
): DenyRule[] {
  return permissions.flatMap((text) => {
    const found = permissionForms[access].exec(text.trim());
    return found ? pathRule(found[1]?.trim() || "//**", bases, `${text.trim()} in ${origin}`) : [];
  });
}

/** `pattern` is a path or a glob, as in `Read(PATH)`. */
export function pathRule(pattern: string, { cwd, root, home }: RuleBases, source: string): DenyRule {
  const [, start = "", rest = ""] = /^(\/\/|\/|~\/|(?:\.\.?\/)*)(.*)$/s.exec(pattern) ?? [];
  const folder = { "//": parse(root).root, "/": root, "~/": home }[start] ?? resolve(cwd, start);
  // Hosts differ on whether `./.env` and `secrets/**` also match further down, and to deny too much is the safe error.
  const anchor = ["", "./"].includes(start) ? "**/" : "/";
  return { folder, patterns: [rest || "**", ...alternativesOf(rest)].map((glob) => anchor + glob), source };
}

/** Some hosts take `{a,b}`, which git does not. */
function alternativesOf(glob: string): string[] {
  const count = countAlternatives(glob);
  return count === 1 ? [] : count > mostAlternatives ? ["**"] : expand(glob);
}

/** A sandbox that denies a folder around the project, such as `~`, opens the project again by a narrower rule. */
export function coversProject(rule: DenyRule, project: string): boolean {
  return denierOf([rule])(project) !== undefined;
}
