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

/** The variables that a command of the person's names itself, as `NPM_TOKEN=$NPM_TOKEN npm ci` does. It gets those, keys too. */
export function namedIn(command: string | undefined, env: NodeJS.ProcessEnv): Record<string, string> {
  const names = [...(command ?? "").matchAll(/(?:\$\{?|%)(\w+)/g)].map(([, name]) => name);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && names.includes(name) && !passing.test(name) ? [[name, value]] : [],
    ),
  );
}
