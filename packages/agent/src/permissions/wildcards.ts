import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";

const wildcard = /[*?[{]/;
/** Of each level, so that a pattern such as one for the whole disk is judged quickly. */
const mostFolders = 1000;

/** The paths that the shell would put in place of an absolute pattern. */
export function expanded(pattern: string): string[] {
  if (!wildcard.test(pattern)) return [pattern];
  const name = basename(pattern);
  const folders = [...new Set([dirname(pattern), ...expanded(dirname(pattern))])].slice(0, mostFolders);
  if (!wildcard.test(name)) return folders.map((folder) => join(folder, name));
  const matches = picomatch(name, { nonegate: true });
  return folders.flatMap((folder) => namesIn(folder).flatMap((each) => (matches(each) ? join(folder, each) : [])));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // The shell finds nothing there either.
    return [];
  }
}
