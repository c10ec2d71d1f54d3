import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, parse } from "node:path";
import { withoutSecrets } from "@bridge-harness/core/guards";
import { outsideRepository } from "@bridge-harness/system";

/** Our own commands take a process that has this for an agent's shell. */
export const checkVariable = "BRIDGE_CHECK";

const secretName = /(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIAL|HEADER|AUTH)S?(_|$)/i;
/** These only look like secrets, and git needs them. */
const harmless = /^(SSH_AUTH_SOCK|GIT_CONFIG_KEY_\d+)$/;
/** These belong to one agent, one terminal or one commit. */
const passing = /^(BRIDGE_(?!HOME$)\w+|TMUX(_PANE)?|ZELLIJ\w*|CMUX_\w+|(OLD)?PWD|GIT_(AUTHOR|COMMITTER)_DATE)$/;

/** What of the person's environment is given to code that agents wrote: checks, set-ups and git's hooks. */
export function withoutKeys(env: NodeJS.ProcessEnv): Record<string, string> {
  const isKept = (name: string, value: string): boolean =>
    !passing.test(name) && (harmless.test(name) || !secretName.test(name)) && withoutSecrets(value, env) === value;
  return Object.fromEntries(
    Object.entries(outsideRepository(env)).flatMap(([name, value]) =>
      value !== undefined && isKept(name, value) ? [[name, value]] : [],
    ),
  );
}

const ofTheAccount =
  /^(PATH|HOME|BRIDGE_HOME|USER|LOGNAME|SHELL|SHLVL|(COLOR)?TERM|LANG(UAGE)?|LC_(ALL|CTYPE)|TZ|NO_PROXY|PATHEXT|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL))$/i;

/** A secret can have any name and any form, so only what is known to be none may be written to disk. */
export function writable(variables: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).filter(([name, value]) => isPlain(name, value)));
}

function isPlain(name: string, value: string): boolean {
  // Git refuses to run with only a part of these.
  if (/^GIT_CONFIG_(COUNT|KEY_|VALUE_)/.test(name)) return false;
  if (ofTheAccount.test(name) || /^(0|1|true|false|)$/i.test(value)) return true;
  if (/_(MODEL|PROVIDER|PROFILE|REGION)$/.test(name)) return /^[\w./:-]+$/.test(value);
  if (/_(PROXY|BASE_URL)$/i.test(name)) return /^\w+:\/\/[\w.:-]+(\/v\d)?\/?$/.test(value);
  if (/_(HOME|DIR)$/.test(name)) return isAbsolute(value);
  return value.split(delimiter).every(isPlace);
}

/** A file, or one that is yet to be made. A secret that begins with a slash is in no folder but the root. */
function isPlace(path: string): boolean {
  const folder = dirname(path);
  return isAbsolute(path) && existsSync(folder === parse(path).root ? path : folder);
}

/** The variables that a command of the person's names itself, as `NPM_TOKEN=$NPM_TOKEN npm ci` does. It gets those, keys too. */
export function namedIn(command: string | undefined, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = [...(command ?? "").matchAll(/(?:\$\{?|%)(\w+)/g)].map(([, name]) => name);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && names.includes(name) && !passing.test(name) ? [[name, value]] : [],
    ),
  );
}
