import { statSync } from "node:fs";
import { join } from "node:path";
import { gitSync } from "@bridge-harness/system";
import QuickLRU from "quick-lru";

const wanted = String.raw`^(bridge-harness\.repository|remote\..+\.url|url\..+\.insteadof)$`;
/** Such as `gh:acme/shop`: a server's name would have a dot. */
const shorthand = /^[^.:/]+:(?!\/\/)/;
/** By the state of the repository's `config`, which git replaces with each change. It saves a process for each look. */
const known = new QuickLRU<string, string | undefined>({ maxSize: 100 });

/** The address that says which repository this is: the one that its config names, or its remote's. */
export function remoteUrlOf(commonFolder: string): string | undefined {
  const config = commonFolder.includes("\0")
    ? undefined
    : statSync(join(commonFolder, "config"), { throwIfNoEntry: false });
  if (!config) return undefined;
  const state = [commonFolder, config.ino, config.mtimeMs, config.size].join("\0");
  if (!known.has(state)) known.set(state, askGit(commonFolder));
  return known.get(state);
}

function askGit(commonFolder: string): string | undefined {
  const listed = gitSync(commonFolder, ["config", "--null", "--get-regexp", wanted]) ?? "";
  const settings = [...listed.matchAll(/([^\0\n]+)\n([^\0]+)/g)].map(([, key = "", value = ""]) => ({ key, value }));
  const find = (key: RegExp): string | undefined => settings.find((setting) => key.test(setting.key))?.value;
  const [named, url] = [find(/^bridge-harness\./), find(/^remote\.origin\.url$/i) ?? find(/^remote\./)];
  // A whole address is left as it is: a rewrite of one leads to a mirror, which other machines do not use.
  if (named || !url || !shorthand.test(url)) return named ?? url;
  const [longest] = settings
    .filter(({ key, value }) => key.startsWith("url.") && url.startsWith(value))
    .sort((a, b) => b.value.length - a.value.length);
  return longest ? longest.key.slice("url.".length, -".insteadof".length) + url.slice(longest.value.length) : url;
}
