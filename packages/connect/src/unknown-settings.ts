import { suggestion } from "@bridge-harness/core/internal";
import { quote } from "@bridge-harness/system";
import { brokerVariables } from "./broker-variables.ts";
import { loadSettings, settingsKeys, settingsPath } from "./settings.ts";
import { keyFor, variableFor } from "./variable-names.ts";

/** A sentence for each key of the settings that nothing reads, with its near match. It repeats no value. */
export async function unknownSettings(env: NodeJS.ProcessEnv): Promise<string[]> {
  const { broker } = loadSettings(env);
  const { typed, known } = settingsKeys(env);
  const variables = Object.keys(await brokerVariables(env));
  const unknown = [
    ...typed.filter((key) => !known.includes(key) && key !== "$schema"),
    ...Object.keys(broker).flatMap((key) => (variables.includes(variableFor(key)) ? [] : `broker.${key}`)),
  ];
  const all = [...known, "broker.name", ...variables.map((name) => `broker.${keyFor(name)}`)];
  return unknown.map(
    (key) => `${settingsPath(env)} has the unknown key ${quote(key)}, which is ignored. ${suggestion(key, all)}`,
  );
}
