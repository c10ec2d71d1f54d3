import { resolve } from "node:path";
import { quote } from "@bridge-harness/system";
import * as z from "zod/mini";
import { builtIn, loadBroker, refusal } from "./broker-packages.ts";
import { isNetworkPrivate } from "./in-the-clear.ts";
import { choiceVariables, chooseBroker, machineVariables } from "./select-broker.ts";
import { loadSettings } from "./settings.ts";
import { keyFor, variableFor } from "./variable-names.ts";

/**
 * The variables that a broker reads, which its package exports as `brokerVariables`. Each name starts with `BRIDGE_`.
 * A `secret` is never shown, and a `file` is saved as an absolute path.
 */
export type BrokerVariables = Readonly<Record<string, "text" | "secret" | "file">>;

const declaration = z.record(z.string().check(z.regex(/^BRIDGE_[A-Z\d_]+$/)), z.enum(["text", "secret", "file"]));

/** Every variable on the way to a broker: those that choose one, and those of the built-in ones and the chosen one. */
export async function brokerVariables(env: NodeJS.ProcessEnv): Promise<BrokerVariables> {
  const packages = await Promise.all([...builtIn].map(async ([name, load]) => ({ name, ...(await load()) })));
  // A choice that is mistaken or not installed yet is reported on connecting, and must not stop `setup`.
  const chosen = await loadChosen(env).catch(() => undefined);
  const declared = [...packages, ...(chosen ? [chosen] : [])].flatMap(({ name, brokerVariables = {} }) => {
    const { data } = declaration.safeParse(brokerVariables);
    if (data) return Object.entries(data);
    const form = 'give each name, starting with BRIDGE_, as "text", "secret" or "file"';
    throw refusal(`the brokerVariables that ${quote(name)} exports must ${form}.`);
  });
  const choice = choiceVariables.map((name) => [name, "text"]);
  return { ...Object.fromEntries([...choice, ...declared]), BRIDGE_TOKEN: "secret", BRIDGE_PRIVATE_NETWORK: "text" };
}

/** The names of the variables on the way to the chosen broker. It loads no other. */
export async function chosenVariables(env: NodeJS.ProcessEnv): Promise<string[]> {
  const declared = declaration.safeParse((await loadChosen(env)).brokerVariables).data ?? {};
  return [...choiceVariables, "BRIDGE_TOKEN", ...Object.keys(declared)];
}

/** What belongs to the chosen broker besides its name and address, as keys of the settings' `broker` section. */
export async function brokerDetails(env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const values = chooseBroker(env).env;
  const details = Object.entries(await brokerVariables(env)).flatMap(([name, kind]) => {
    const value = values[name];
    if (!value || choiceVariables.includes(name) || machineVariables.includes(name)) return [];
    return [[keyFor(name), kind === "file" ? resolve(value) : value]];
  });
  // Agents that are started elsewhere could not use the saved address without it.
  return { ...Object.fromEntries(details), ...(isNetworkPrivate(values) && { privateNetwork: "true" }) };
}

/** The saved keys of the `broker` section that outlast a change of broker. */
export function machineSettings(env: NodeJS.ProcessEnv): Record<string, string | number | boolean> {
  const saved = Object.entries(loadSettings(env).broker);
  return Object.fromEntries(saved.filter(([key]) => machineVariables.includes(variableFor(key))));
}

async function loadChosen(env: NodeJS.ProcessEnv): Promise<{ name: string; brokerVariables?: unknown }> {
  const { name, home } = chooseBroker(env);
  return { name, ...(await loadBroker(name, home)) };
}
